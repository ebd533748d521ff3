// Writes PNG files. A canvas would multiply the colours by alpha, and could not carry a profile.
import type { Picture } from "../shared/core";

export interface Chunk {
    type: string;
    data: Uint8Array<ArrayBuffer>;
}

const SIGNATURE = Uint8Array.of(0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a);
const COLOUR_TYPES: Record<number, number> = { 1: 0, 3: 2, 4: 6 };
const PAETH_FILTER = 4;
const BAND_BYTES = 1 << 19;

const CRC_TABLE = Int32Array.from({ length: 256 }, (_, byte) => {
    let crc = byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
    return crc;
});

function crcOf(...parts: Uint8Array[]): number {
    let crc = -1;
    for (const part of parts)
        for (let i = 0; i < part.length; i++) crc = CRC_TABLE[(crc ^ part[i]) & 255] ^ (crc >>> 8);
    return ~crc;
}

function word(number: number): Uint8Array<ArrayBuffer> {
    return Uint8Array.of(number >>> 24, number >>> 16, number >>> 8, number);
}

function framed({ type, data }: Chunk): Uint8Array<ArrayBuffer>[] {
    const name = new TextEncoder().encode(type);
    return [word(data.length), name, data, word(crcOf(name, data))];
}

export function deflated(bytes: ReadableStream<Uint8Array<ArrayBuffer>>): Promise<ArrayBuffer> {
    return new Response(bytes.pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
}

/** Of three neighbours, the nearest to what their slopes predict. */
function paeth(left: number, above: number, corner: number): number {
    const fromLeft = Math.abs(above - corner);
    const fromAbove = Math.abs(left - corner);
    const fromCorner = Math.abs(left + above - 2 * corner);
    if (fromLeft <= fromAbove && fromLeft <= fromCorner) return left;
    return fromAbove <= fromCorner ? above : corner;
}

function filterRow(out: Uint8Array, row: Uint8Array, previous: Uint8Array, channels: number): void {
    const step = channels === 1 ? 1 : 4;
    out[0] = PAETH_FILTER;
    for (let channel = 0; channel < channels; channel++) {
        let left = 0;
        let corner = 0;
        for (let from = channel, to = 1 + channel; from < row.length; from += step) {
            const above = previous[from];
            out[to] = row[from] - paeth(left, above, corner);
            left = row[from];
            corner = above;
            to += channels;
        }
    }
}

/** The filtered rows, made a band at a time as the compression asks for them. */
function filteredRows(picture: Picture, pixels: Uint8Array, onProgress: (done: number) => void) {
    const { width, height, channels } = picture;
    const [stride, length] = [pixels.length / height, 1 + width * channels];
    let previous: Uint8Array = new Uint8Array(stride);
    let y = 0;
    return new ReadableStream<Uint8Array<ArrayBuffer>>({
        pull(stream) {
            const rows = Math.min(Math.ceil(BAND_BYTES / length), height - y);
            const band = new Uint8Array(rows * length);
            for (let i = 0; i < rows; i++, y++) {
                const row = pixels.subarray(y * stride, (y + 1) * stride);
                filterRow(band.subarray(i * length), row, previous, channels);
                previous = row;
            }
            stream.enqueue(band);
            onProgress(y / height);
            if (y === height) stream.close();
        },
    });
}

export async function encodePng(
    picture: Picture,
    pixels: Uint8Array,
    colour: Chunk[],
    onProgress: (done: number) => void,
): Promise<Blob> {
    const { width, height, channels } = picture;
    const header = Uint8Array.of(
        ...word(width),
        ...word(height),
        8,
        COLOUR_TYPES[channels],
        0,
        0,
        0,
    );
    const data = new Uint8Array(await deflated(filteredRows(picture, pixels, onProgress)));
    const chunks: Chunk[] = [
        { type: "IHDR", data: header },
        ...colour,
        { type: "IDAT", data },
        { type: "IEND", data: new Uint8Array() },
    ];
    return new Blob([SIGNATURE, ...chunks.flatMap(framed)], { type: "image/png" });
}
