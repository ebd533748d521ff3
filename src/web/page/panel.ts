// The panel of controls, with those that make the present look at its top.
import type { Look, Table } from "../shared/table";
import { Control } from "./control";
import { byId } from "./dom";
import type { Settings } from "./settings";

/** The thumbnails stand for the first, and pictures of bytes have none of the second. */
const LEFT_OUT = ["--look", "--nan"];

export function setUpPanel(table: Table, settings: Settings): void {
    const controls = table.options
        .filter(({ name, kind }) => !LEFT_OUT.includes(name) && !["image", "other"].includes(kind))
        .map((option) => new Control(option, settings, table.looks));
    let arranged: Look | undefined;

    function arrange(look: Look): void {
        byId("look-name").textContent = look.name;
        byId("look-summary").textContent = look.summary;
        for (const { option, element } of controls) {
            const isOwn = look.values.some((value) => value.option === option.name);
            byId(isOwn ? "own-controls" : "more-controls").append(element);
        }
        arranged = look;
    }

    settings.onChange(() => {
        if (settings.look !== arranged) arrange(settings.look);
        for (const control of controls) control.show();
    });
}
