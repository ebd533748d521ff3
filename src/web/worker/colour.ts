// Finds what a file says of its colours, so that a result can say the same, as the command's does.
import { type Chunk, deflated } from "./png";

const PNG_COLOUR_CHUNKS = ["cHRM", "cICP", "gAMA", "iCCP", "sRGB"];

/** The bytes of a file, with the ways in which the formats read them. */
class Bytes extends DataView<ArrayBuffer> {
    part(start: number, length: number): Uint8Array<ArrayBuffer> {
        return new Uint8Array(this.buffer.slice(start, start + length));
    }

    text(start: number, length: number): string {
        return String.fromCharCode(...this.part(start, length));
    }
}

async function profileChunks(parts: Uint8Array<ArrayBuffer>[]): Promise<Chunk[] | undefined> {
    if (parts.length === 0) return [];
    const profile = new Blob(parts);
    if ((await profile.slice(16, 20).text()) !== "RGB ") return undefined;
    // The chunk has a name, its end, and the number of the compression.
    const data = await new Blob([
        "ICC profile\0\0",
        await deflated(profile.stream()),
    ]).arrayBuffer();
    return [{ type: "iCCP", data: new Uint8Array(data) }];
}

function ofPng(file: Bytes): Chunk[] | undefined {
    const hasColour = file.getUint8(25) & 2;
    const chunks: Chunk[] = [];
    for (let at = 8; file.text(at + 4, 4) !== "IDAT"; at += 12 + file.getUint32(at)) {
        const type = file.text(at + 4, 4);
        if (PNG_COLOUR_CHUNKS.includes(type))
            chunks.push({ type, data: file.part(at + 8, file.getUint32(at)) });
    }
    return hasColour ? chunks : undefined;
}

async function ofJpeg(file: Bytes): Promise<Chunk[] | undefined> {
    const [APP2, SCAN, FRAMES] = [0xffe2, 0xffda, [0xffc0, 0xffc1, 0xffc2]];
    const parts: Uint8Array<ArrayBuffer>[] = [];
    for (let at = 2; file.getUint16(at) !== SCAN; at += 2 + file.getUint16(at + 2)) {
        const marker = file.getUint16(at);
        if (FRAMES.includes(marker) && file.getUint8(at + 9) !== 3) return undefined;
        if (marker === APP2 && file.text(at + 4, 12) === "ICC_PROFILE\0")
            parts[file.getUint8(at + 16)] = file.part(at + 18, file.getUint16(at + 2) - 16);
    }
    return profileChunks(parts.filter(Boolean));
}

/** A profile, if there is one, directly follows the extended header. */
function ofWebp(file: Bytes): Promise<Chunk[] | undefined> {
    const has = file.text(12, 4) === "VP8X" && file.text(30, 4) === "ICCP";
    return profileChunks(has ? [file.part(38, file.getUint32(34, true))] : []);
}

/**
 * The chunks that describe an RGB file's stored values in a PNG; none for plain sRGB. Gives nothing
 * for gray, for CMYK and for other formats, which the browser has to convert.
 */
export async function colourChunks(blob: Blob): Promise<Chunk[] | undefined> {
    const file = new Bytes(await blob.arrayBuffer());
    try {
        if (file.text(0, 4) === "\x89PNG") return ofPng(file);
        if (file.text(0, 2) === "\xff\xd8") return await ofJpeg(file);
        if (file.text(8, 4) === "WEBP") return await ofWebp(file);
    } catch (error) {
        // A browser shows some files whose lengths lead past their end.
        if (!(error instanceof RangeError)) throw error;
    }
    return undefined;
}
