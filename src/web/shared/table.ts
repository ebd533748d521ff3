// The options of a sort and the named looks, as the library tells them.

export type Kind = "flag" | "numbers" | "name" | "name or number" | "key range" | "image" | "other";

export interface Range {
    low: number;
    high: number;
    name: string;
}

/** One option as it is given. A name has a `choice`, and a key's range has both. */
export interface Value {
    option: string;
    choice?: string;
    numbers: number[];
    percents: boolean;
}

export interface Option {
    name: string;
    form: string;
    help: string;
    example: string;
    kind: Kind;
    percents: "never" | "of side" | "of all";
    whole: boolean;
    rising: boolean;
    /** One for each of its numbers. */
    ranges: Range[];
    choices: string[];
    /** What holds unless it is given. A number outside its range stands for "off". */
    usual: Value;
}

export interface Look {
    name: string;
    summary: string;
    values: Value[];
}

export class Table {
    readonly options: Option[] = [];
    readonly looks: Look[] = [];

    option(name: string): Option {
        const found = this.options.find((option) => option.name === name);
        if (!found) throw new Error(`The library has no option ${name}.`);
        return found;
    }

    /** The functions that core/table.c calls to fill this in. `text` reads one of its strings. */
    listeners(text: (address: number) => string) {
        const latest = () => this.options.at(-1) as Option;
        return {
            on_option: (...[name, form, help, example, kind, percents, whole, rising]: number[]) =>
                this.options.push({
                    name: text(name),
                    form: text(form),
                    help: text(help),
                    example: text(example),
                    kind: text(kind) as Kind,
                    percents: text(percents) as Option["percents"],
                    whole: Boolean(whole),
                    rising: Boolean(rising),
                    ranges: [],
                    choices: [],
                    usual: switchedOn(text(name)),
                }),
            on_range: (low: number, high: number, name: number) =>
                latest().ranges.push({ low, high, name: text(name) }),
            on_choice: (name: number) => latest().choices.push(text(name)),
            on_look: (name: number, summary: number) =>
                this.looks.push({ name: text(name), summary: text(summary), values: [] }),
            on_value: (...[name, choice, count, first, second, percents]: number[]) => {
                const option = this.option(text(name));
                const isNumber = option.kind === "name or number" && count > 0;
                const value = {
                    option: option.name,
                    choice: isNumber ? undefined : option.choices[choice],
                    numbers: [first, second].slice(0, count),
                    percents: Boolean(percents),
                };
                const look = this.looks.at(-1);
                if (look) look.values.push(value);
                else option.usual = value;
            },
        };
    }
}

/** The value of a flag, or of an option that takes the painted mask. */
export function switchedOn(option: string): Value {
    return { option, numbers: [], percents: false };
}

export function areSame(one: Value, other: Value): boolean {
    return (
        one.option === other.option &&
        one.choice === other.choice &&
        one.percents === other.percents &&
        one.numbers.join() === other.numbers.join()
    );
}
