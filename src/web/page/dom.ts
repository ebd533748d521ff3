// Finds and makes elements. Text only ever enters as text, so a file's name cannot become markup.

export function byId<Found extends HTMLElement = HTMLElement>(id: string): Found {
    return document.getElementById(id) as Found;
}

export function make<Tag extends keyof HTMLElementTagNameMap>(
    tag: Tag,
    properties: Partial<HTMLElementTagNameMap[Tag]> = {},
    ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
}

export function contextOf(canvas: HTMLCanvasElement, settings?: CanvasRenderingContext2DSettings) {
    return canvas.getContext("2d", settings) as CanvasRenderingContext2D;
}

export function draw(canvas: HTMLCanvasElement, image: ImageData): void {
    if (canvas.width !== image.width || canvas.height !== image.height)
        Object.assign(canvas, { width: image.width, height: image.height });
    contextOf(canvas).putImageData(image, 0, 0);
}

/** The bytes that the build has packed into the page under that id. */
export async function embedded(id: string): Promise<Uint8Array<ArrayBuffer>> {
    const text = atob(byId(id).textContent);
    const packed = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) packed[i] = text.charCodeAt(i);
    const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
    return new Uint8Array(await new Response(stream).arrayBuffer());
}

/** Shows a message over the picture, and has a screen reader say it. "" takes it away. */
export function say(message: string): void {
    byId("message").textContent = message;
}

export function complain(error: unknown): void {
    say((error as Error).message);
}

/** A place in the picture, in shares of its width and height. */
export type Point = [x: number, y: number];

export function pointOf(event: PointerEvent): Point {
    const { left, top, width, height } = byId("frame").getBoundingClientRect();
    return [(event.clientX - left) / width, (event.clientY - top) / height];
}

export function placeAt(element: HTMLElement, [x, y]: Point): void {
    Object.assign(element.style, { left: `${100 * x}%`, top: `${100 * y}%` });
}

export function inside([x, y]: Point): Point {
    return [Math.min(Math.max(x, 0), 1), Math.min(Math.max(y, 0), 1)];
}

const ARROWS: Record<string, Point> = {
    ArrowLeft: [-1, 0],
    ArrowRight: [1, 0],
    ArrowUp: [0, -1],
    ArrowDown: [0, 1],
};

/** Where an arrow key moves a point to; nothing for other keys. */
export function nudged([x, y]: Point, event: KeyboardEvent): Point | undefined {
    const arrow = ARROWS[event.key];
    if (!arrow) return undefined;
    event.preventDefault();
    return inside([x + 0.02 * arrow[0], y + 0.02 * arrow[1]]);
}
