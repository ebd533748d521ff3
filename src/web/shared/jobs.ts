// What the page may ask of a worker. Each job is one message there, and one back.
import type { Size } from "./core";
import type { Value } from "./table";

/** The painted mask: a byte for each pixel of the preview. */
export interface Mask extends Size {
    bytes: Uint8Array;
}

/** A draft has half the preview's width and height. */
export type Detail = "preview" | "draft" | "thumbnail";

export interface Opened {
    original: ImageData;
    channels: number;
    /** A saved result starts from the browser's sRGB, and not from the file's stored values. */
    converted: boolean;
}

export interface Jobs {
    start(wasm: Uint8Array<ArrayBuffer>): Promise<void>;
    open(file: Blob): Promise<Opened>;
    setMask(mask: Mask): Promise<void>;
    sorted(values: Value[], detail: Detail): Promise<ImageData>;
    selection(values: Value[]): Promise<ImageData>;
    /** These two give PNG files. The first reports its progress, and needs no `open`. */
    fullSize(file: Blob, values: Value[]): Promise<Blob>;
    maskFile(): Promise<Blob>;
}

export interface Request {
    id: number;
    job: keyof Jobs;
    inputs: unknown[];
}

export interface Progress {
    doing: string;
    done: number;
}

export type Reply = { id: number; result?: unknown; error?: string } | { progress: Progress };
