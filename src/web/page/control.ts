// The control for one option, made from its row in the library's table.
import { areSame, type Look, type Option, switchedOn, type Value } from "../shared/table";
import { make, say } from "./dom";
import { scaleOf } from "./scales";
import type { Settings } from "./settings";
import { Slider } from "./slider";

/** In a list of names, the entry for a number instead. */
const NUMBER = "#";

function isOffUnlessGiven({ kind, usual, ranges }: Option): boolean {
    const counts = (number: number, i: number) =>
        Number.isFinite(number) && number >= ranges[i].low && number <= ranges[i].high;
    return kind === "key range" || !usual.numbers.every(counts);
}

/** Where the sliders rest while the option is not given. Sizes are shares, to suit any picture. */
function restingValue(option: Option, looks: Look[]): Value {
    const value = { ...option.usual, percents: option.percents !== "never" };
    const example = looks.flatMap((look) => look.values).find((v) => v.option === option.name);
    const numbers = value.numbers.map((number, i) => {
        const { low, high } = scaleOf(option, value, i);
        if (option.rising) return i === 0 ? low : high;
        // A wave with no period would be no wave, however far its first slider went.
        if (value.percents) return i === 0 ? low : (example?.numbers[i] ?? high);
        return Number.isNaN(number) ? low : Math.min(number, high);
    });
    return { ...value, numbers };
}

export class Control {
    readonly element: HTMLElement;
    private readonly resting: Value;
    private readonly sliders: Slider[];
    private readonly list?: HTMLSelectElement;
    private readonly tick?: HTMLInputElement;
    private readonly reset: HTMLButtonElement;

    constructor(
        readonly option: Option,
        private readonly settings: Settings,
        looks: Look[],
    ) {
        const name = option.name.slice(2).replaceAll("-", " ");
        const parts = option.form.replace("LO,HI", "from,to").toLowerCase().split(/[:,]/).slice(-2);
        this.resting = restingValue(option, looks);
        this.sliders = option.ranges.map((_, i, all) => {
            return new Slider(name, all.length > 1 ? parts[i] : "", (n) => this.setNumber(i, n));
        });
        if (option.kind === "flag") this.tick = this.makeTick();
        if (option.choices.length > 0) this.list = this.makeList();
        this.reset = make("button", { className: "reset", ariaLabel: `Reset ${name}` }, "×");
        this.reset.onclick = () => {
            this.settings.unset(option.name);
            this.element.querySelector<HTMLElement>("select, input")?.focus();
        };
        const input = this.tick ?? this.list ?? "";
        const label = make("label", {}, make("span", { className: "name" }, name), input);
        // The help of a plain list only repeats its names.
        const help = this.list && option.kind !== "key range" ? "" : option.help;
        this.element = make(
            "div",
            { className: "control" },
            make("div", { className: "head" }, label, this.tick ? "" : this.reset),
            make("p", { className: "help" }, help),
            ...this.sliders.map((slider) => slider.element),
        );
        this.element.dataset.option = option.name;
    }

    /** Follows the settings. */
    show(): void {
        const { option, settings } = this;
        const given = settings.given(option.name);
        const value = given ?? this.resting;
        const isOff = !given && (value.percents || isOffUnlessGiven(option));
        this.element.hidden = !settings.hasEffect(option.name);
        this.element.classList.toggle("given", Boolean(given));
        this.reset.disabled = !given;
        if (this.tick) this.tick.checked = Boolean(given);
        if (this.list) this.list.value = isOff ? "" : (value.choice ?? NUMBER);
        this.sliders.forEach((slider, i) => {
            slider.element.hidden = i >= value.numbers.length || (isOff && Boolean(this.list));
            if (i < value.numbers.length)
                slider.show(scaleOf(option, value, i), value.numbers[i], isOff);
        });
    }

    private makeTick(): HTMLInputElement {
        const tick = make("input", { type: "checkbox" });
        tick.onchange = () => this.set(tick.checked ? switchedOn(this.option.name) : undefined);
        return tick;
    }

    private makeList(): HTMLSelectElement {
        const { kind, choices, example } = this.option;
        const entries = choices.filter(Boolean).map((choice) => new Option(choice));
        if (kind === "name or number") entries.push(new Option(example, NUMBER));
        if (kind === "key range") entries.unshift(new Option("off", ""));
        const list = make("select", {}, ...entries);
        list.onchange = () => this.set(list.value ? this.valueFor(list.value) : undefined);
        return list;
    }

    /** A new choice starts with numbers whose effect can be seen. */
    private valueFor(choice: string): Value {
        if (choice === NUMBER) return { ...this.resting, choice: undefined, numbers: [45] };
        const value = { ...this.resting, choice };
        const numbers = value.numbers.map(
            (_, i) => scaleOf(this.option, value, i).high * (i === 0 ? 0.25 : 1),
        );
        return { ...value, numbers };
    }

    private setNumber(index: number, number: number): void {
        const value = this.settings.given(this.option.name) ?? this.resting;
        const numbers = value.numbers.map((old, i) => (i === index ? number : old));
        // One end pushes the other along, except on a circle, where a range may wrap.
        const wraps = scaleOf(this.option, value, index).unit === "°";
        if (this.option.rising && !wraps && numbers[0] > numbers[1]) numbers.fill(number);
        const isNothing = this.option.percents === "of side" && index === 0 && number === 0;
        this.set(Number.isNaN(number) || isNothing ? undefined : { ...value, numbers });
    }

    private set(value: Value | undefined): void {
        const { option, settings } = this;
        const isUsual = value && option.kind !== "flag" && areSame(value, option.usual);
        say("");
        if (!value || isUsual) settings.unset(option.name);
        else say(settings.set(value));
        this.show();
    }
}
