// Paints the mask that protects a subject. The mask is the alpha of a canvas over the picture.
import type { Size } from "../shared/core";
import type { Mask } from "../shared/jobs";
import { byId, contextOf, nudged, type Point, placeAt, pointOf } from "./dom";

const TOOLS = ["protect", "erase"] as const;
const TINT = "80 220 255";
const UNDO_STEPS = 12;

export class Brush {
    /** Nothing while no pixel is painted. */
    mask?: Mask;
    private readonly canvas = byId<HTMLCanvasElement>("paint");
    private readonly context = contextOf(this.canvas, { willReadFrequently: true });
    private readonly size = byId<HTMLInputElement>("brush-size");
    private readonly undo = byId<HTMLButtonElement>("undo");
    private tool?: (typeof TOOLS)[number];
    private tip: Point = [0.5, 0.5];
    private earlier: ImageData[] = [];
    private frame = 0;

    constructor(private readonly onPainted: (mask: Mask | undefined) => void) {
        for (const tool of TOOLS) byId(tool).onclick = () => this.takeUp(tool);
        this.size.oninput = () => this.moveTo(this.tip, false);
        this.undo.onclick = () => {
            const before = this.earlier.pop();
            if (before) this.context.putImageData(before, 0, 0);
            this.changed();
        };
        byId("clear").onclick = () => {
            this.remember();
            this.context.clearRect(0, 0, this.canvas.width, this.canvas.height);
            this.changed();
        };
        this.listenToCanvas();
    }

    startAfresh({ width, height }: Size): void {
        Object.assign(this.canvas, { width, height });
        this.earlier = [];
        this.readMask();
        this.moveTo([0.5, 0.5], false);
    }

    private listenToCanvas(): void {
        const { canvas } = this;
        canvas.onpointerdown = (event) => {
            if (event.button !== 0) return;
            canvas.setPointerCapture(event.pointerId);
            this.beginStroke(pointOf(event));
        };
        canvas.onpointermove = (event) =>
            this.moveTo(pointOf(event), canvas.hasPointerCapture(event.pointerId));
        canvas.onkeydown = (event) => {
            const point = nudged(this.tip, event);
            if (point) this.moveTo(point, event.shiftKey);
            if (event.key === "Shift") this.remember();
            if (event.key === " ") {
                event.preventDefault();
                this.beginStroke(this.tip);
            }
        };
    }

    /** A second press puts the tool down. */
    private takeUp(tool: Brush["tool"]): void {
        this.tool = tool === this.tool ? undefined : tool;
        for (const each of TOOLS) byId(each).ariaPressed = String(each === this.tool);
        document.body.classList.toggle("painting", Boolean(this.tool));
    }

    private remember(): void {
        this.earlier = [...this.earlier.slice(1 - UNDO_STEPS), this.pixels()];
    }

    private pixels(): ImageData {
        return this.context.getImageData(0, 0, this.canvas.width, this.canvas.height);
    }

    private beginStroke(point: Point): void {
        this.remember();
        this.tip = point;
        this.moveTo(point, true);
    }

    private moveTo(point: Point, paints: boolean): void {
        const { width, height } = this.canvas;
        const radius = (Math.max(width, height) * this.size.valueAsNumber) / 200;
        const [x, y] = [this.tip[0] * width, this.tip[1] * height];
        const [across, down] = [point[0] * width - x, point[1] * height - y];
        this.tip = point;
        placeAt(byId("tip"), point);
        byId("tip").style.width = `${(200 * radius) / width}%`;
        if (!paints) return;
        const dabs = Math.max(Math.ceil(Math.hypot(across, down) / (radius / 4)), 1);
        for (let i = 1; i <= dabs; i++)
            this.dab(x + (across * i) / dabs, y + (down * i) / dabs, radius);
        this.changed();
    }

    private dab(x: number, y: number, radius: number): void {
        const { context } = this;
        const feathered = context.createRadialGradient(x, y, radius / 3, x, y, radius);
        feathered.addColorStop(0, `rgb(${TINT})`);
        feathered.addColorStop(0.5, `rgb(${TINT} / 25%)`);
        feathered.addColorStop(1, `rgb(${TINT} / 0%)`);
        context.globalCompositeOperation =
            this.tool === "erase" ? "destination-out" : "source-over";
        context.fillStyle = feathered;
        context.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
    }

    /** The mask is read once for each frame of the screen, however many dabs there were. */
    private changed(): void {
        cancelAnimationFrame(this.frame);
        this.frame = requestAnimationFrame(() => {
            this.readMask();
            this.onPainted(this.mask);
        });
    }

    private readMask(): void {
        const { data, width, height } = this.pixels();
        const bytes = new Uint8Array(width * height);
        let any = 0;
        for (let i = 0; i < bytes.length; i++) {
            bytes[i] = data[4 * i + 3];
            any |= bytes[i];
        }
        this.mask = any ? { bytes, width, height } : undefined;
        this.undo.disabled = this.earlier.length === 0;
        for (const id of ["clear", "save-mask"]) byId<HTMLButtonElement>(id).disabled = !any;
    }
}
