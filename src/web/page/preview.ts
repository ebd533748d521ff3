// Keeps the large picture up with the settings. Changes that come while one is drawn are joined.
import { byId, complain, draw } from "./dom";
import type { Helper } from "./helper";
import type { Settings } from "./settings";

export type View = "result" | "original" | "selection";

/** Where a preview takes longer, drafts follow the slider, and the preview comes when it rests. */
const SLOW_MS = 40;
const REST_MS = 200;

export class Preview {
    private readonly canvas = byId<HTMLCanvasElement>("picture");
    private view: View = "result";
    private wanted?: "preview" | "draft";
    private drawing = false;
    private slow = false;
    private rest?: number;

    constructor(
        private readonly helper: Helper,
        private readonly settings: Settings,
    ) {
        settings.onChange(() => this.refresh());
    }

    setOriginal(original: ImageData): void {
        draw(byId<HTMLCanvasElement>("original"), original);
        byId("stage").style.setProperty("--ratio", String(original.width / original.height));
    }

    /** The original has a canvas of its own, which the style brings forward. */
    setView(view: View): void {
        const redraws = (view === "selection") !== (this.view === "selection");
        this.view = view;
        byId("frame").dataset.view = view;
        if (redraws) this.refresh();
    }

    private refresh(): void {
        clearTimeout(this.rest);
        this.rest = undefined;
        const drafts = this.slow && this.view !== "selection";
        if (drafts) this.rest = setTimeout(() => this.want("preview"), REST_MS);
        this.want(drafts ? "draft" : "preview");
    }

    private async want(detail: "preview" | "draft"): Promise<void> {
        this.wanted = detail;
        if (detail === "preview") this.rest = undefined;
        if (this.drawing) return;
        this.drawing = true;
        this.canvas.ariaBusy = "true";
        while (this.wanted) {
            const next = this.wanted;
            this.wanted = undefined;
            await this.redraw(next).catch(complain);
        }
        this.drawing = false;
        this.canvas.ariaBusy = String(this.rest !== undefined);
    }

    private async redraw(detail: "preview" | "draft"): Promise<void> {
        const { values } = this.settings;
        if (this.view === "selection") {
            draw(this.canvas, await this.helper.ask("selection", values));
            return;
        }
        const start = performance.now();
        draw(this.canvas, await this.helper.ask("sorted", values, detail));
        if (detail === "preview") this.slow = performance.now() - start > SLOW_MS;
    }
}
