// The named looks, each as a thumbnail of the open picture.
import type { Look } from "../shared/table";
import { byId, complain, draw, make } from "./dom";
import type { Helper } from "./helper";
import type { Settings } from "./settings";

export class Thumbnails {
    private readonly canvases: HTMLCanvasElement[];

    constructor(
        private readonly looks: Look[],
        private readonly helper: Helper,
        settings: Settings,
    ) {
        this.canvases = looks.map((look) => {
            const canvas = make("canvas");
            const radio = make("input", { type: "radio", name: "look" });
            radio.checked = look === settings.look;
            // A click, unlike a change, also brings back the look that is already picked.
            radio.onclick = () => settings.pick(look);
            const name = make("span", {}, look.name);
            byId("looks").append(make("label", { title: look.summary }, radio, canvas, name));
            return canvas;
        });
    }

    /** One at a time, so that a slider never waits for more than one. */
    async redraw(): Promise<void> {
        try {
            for (const [i, look] of this.looks.entries())
                draw(this.canvases[i], await this.helper.ask("sorted", look.values, "thumbnail"));
        } catch (error) {
            complain(error);
        }
    }
}
