// The command that makes the same picture, and the names of the files in it.
import type { Opened } from "../shared/jobs";
import type { Value } from "../shared/table";
import { PROTECT, type Settings } from "./settings";

/** The open picture. */
export interface Source extends Opened {
    file: File;
}

/** As one word of a POSIX shell, which the command takes for neither an option nor a step. */
function quoted(name: string): string {
    const path = name.startsWith("-") || !name.includes(".") ? `./${name}` : name;
    return /^[\w./+-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
}

/** Keeps only letters and digits: a browser changes some signs, and the command expands others. */
export function outputName({ file }: Source, ending: string): string {
    const stem = file.name.replace(/\.[^.]*$/, "").match(/[\p{L}\p{M}\p{N}_]+/gu) ?? ["picture"];
    return `${[...stem.join("-")].slice(0, 50).join("")}-${ending}.png`;
}

function written({ option, choice, numbers, percents }: Value): string {
    const list = numbers.map((number) => `${number}${percents ? "%" : ""}`).join();
    return `${option} ${[choice, list].filter(Boolean).join(":")}`.trim();
}

/** In parts that should not be broken across lines, such as an option with its value. */
export function commandFor(source: Source, settings: Settings): string[] {
    const beside = settings.besideLook();
    const options = (beside ?? settings.values).map((value) =>
        value.option === PROTECT
            ? `${PROTECT} ${quoted(outputName(source, "mask"))}`
            : written(value),
    );
    return [
        "pixweft sort",
        ...(beside ? [`--look ${settings.look.name}`] : []),
        ...options,
        ...(source.converted
            ? ["--srgb", `--channels ${source.channels > 3 ? "rgba" : "rgb"}`]
            : []),
        quoted(source.file.name),
        `-o ${quoted(outputName(source, settings.look.name))}`,
    ];
}
