// The values that the artist has chosen. The library decides which of them go together.
import type { Core } from "../shared/core";
import { areSame, type Look, switchedOn, type Value } from "../shared/table";

export const CENTRE = "--center";
export const PROTECT = "--protect";
const SOFT = "--soft";

/** These are about the picture's subject, so they outlast a change of look. */
const LASTING = [CENTRE, PROTECT, SOFT];

export class Settings {
    look: Look;
    /** Those that have an effect. They are what is sorted with, and what the command says. */
    values: Value[] = [];
    /** Also those that wait for what they need, as a centre does for round lines. */
    private chosen: Value[] = [];
    private channels = 3;
    private readonly listeners: (() => void)[] = [];

    constructor(private readonly core: Core) {
        this.look = core.table.looks[0];
        // The brush has a feathered edge, which this frays.
        this.adopt([...this.look.values, switchedOn(SOFT)]);
    }

    onChange(listener: () => void): void {
        this.listeners.push(listener);
    }

    given(option: string): Value | undefined {
        return this.values.find((value) => value.option === option);
    }

    hasEffect(option: string): boolean {
        return this.core.hasEffect(this.values, option);
    }

    /** The values beyond the look's own, or nothing if one of those has been changed. */
    besideLook(): Value[] | undefined {
        const isAmong = (values: Value[]) => (one: Value) => values.some((v) => areSame(one, v));
        if (!this.look.values.every(isAmong(this.values))) return undefined;
        return this.values.filter((value) => !isAmong(this.look.values)(value));
    }

    pick(look: Look): void {
        this.look = look;
        const lasts = ({ option }: Value) =>
            LASTING.includes(option) && !look.values.some((own) => own.option === option);
        this.adopt([...look.values, ...this.chosen.filter(lasts)]);
    }

    /** Drops what the value contradicts. If it is wrong in itself, returns the library's message. */
    set(value: Value): string {
        const values = [value, ...this.others(value.option)];
        if (!this.effective(this.compatible(values)).includes(value))
            return this.core.objection([value], this.channels);
        this.adopt(values);
        return "";
    }

    unset(option: string): void {
        this.adopt(this.others(option));
    }

    /** Forgets what was about the last picture, and what this one lacks the channels for. */
    fitTo(channels: number): void {
        this.channels = channels;
        this.adopt(this.others(PROTECT, this.others(CENTRE)));
    }

    private others(option: string, values = this.chosen): Value[] {
        return values.filter((value) => value.option !== option);
    }

    private effective(values: Value[]): Value[] {
        const left = values.filter(({ option }) => this.core.hasEffect(values, option));
        return left.length < values.length ? this.effective(left) : left;
    }

    /** Of two values that exclude each other, keeps the earlier. */
    private compatible(values: Value[]): Value[] {
        const kept: Value[] = [];
        for (const value of values)
            if (!this.core.objection(this.effective([...kept, value]), this.channels))
                kept.push(value);
        return kept;
    }

    private adopt(values: Value[]): void {
        const { table } = this.core;
        const placeOf = (value: Value) => table.options.indexOf(table.option(value.option));
        this.chosen = this.compatible(values);
        this.values = this.effective(this.chosen).sort((a, b) => placeOf(a) - placeOf(b));
        for (const listener of this.listeners) listener();
    }
}
