// Small copies of the open picture, and what the settings make of them.
import type { Core, Picture, Size } from "../shared/core";
import type { Detail } from "../shared/jobs";
import type { Value } from "../shared/table";

const PREVIEW_PIXELS = 1280 * 720;
const THUMBNAIL_PIXELS = 224 * 126;

/** In a pixel that is read as one word. WebAssembly is little-endian. */
const OPAQUE = 0xff000000;

/** The shorter side follows from the longer, so that a mask of this size still fits the original. */
function within({ width, height }: Size, pixels: number): Size {
    const longer = Math.max(width, height);
    const side = Math.min(Math.sqrt(pixels / (width * height)) * longer, longer, 4096);
    const shrunk = (length: number) =>
        Math.max(Math.round((length * Math.round(side)) / longer), 1);
    return { width: shrunk(width), height: shrunk(height) };
}

/** In percent. The time of a flow goes with the number of its strokes, at any size of picture. */
const DRAFT_STROKES = 0.8;

function withFewerStrokes(values: Value[]): Value[] {
    const flows = values.some(({ option, choice }) => option === "--along" && choice === "flow");
    const grain = values.find(({ option }) => option === "--grain");
    if (!flows || (grain && (!grain.percents || grain.numbers[0] >= DRAFT_STROKES))) return values;
    return [...values, { option: "--grain", numbers: [DRAFT_STROKES], percents: true }];
}

interface Pair {
    source: Picture;
    result: Picture;
}

export class Previews {
    private readonly pairs: Record<Detail, Pair>;
    private readonly selected: Picture;

    constructor(
        private readonly core: Core,
        picture: Picture,
    ) {
        const pair = (from: Picture, pixels: number): Pair => {
            const source = core.resized(from, within(from, pixels));
            return { source, result: core.newPicture(source, source.channels) };
        };
        const preview = pair(picture, PREVIEW_PIXELS);
        this.pairs = {
            preview,
            draft: pair(preview.source, PREVIEW_PIXELS / 4),
            thumbnail: pair(preview.source, THUMBNAIL_PIXELS),
        };
        this.selected = core.newPicture(preview.source, 1);
    }

    free(): void {
        for (const { source, result } of Object.values(this.pairs)) {
            this.core.free(source);
            this.core.free(result);
        }
        this.core.free(this.selected);
    }

    original(): ImageData {
        return this.copyOf(this.pairs.preview.source);
    }

    sorted(values: Value[], detail: Detail, mask?: Picture): ImageData {
        const { source, result } = this.pairs[detail];
        const drawn = detail === "draft" ? withFewerStrokes(values) : values;
        this.core.render(drawn, source, result, mask);
        return this.copyOf(result);
    }

    /** The original, with all that is not selected left clear. */
    selection(values: Value[], mask?: Picture): ImageData {
        this.core.render(values, this.pairs.preview.source, this.selected, mask);
        const image = this.original();
        const selected = this.core.bytesOf(this.selected);
        for (let i = 0; i < selected.length; i++) image.data[4 * i + 3] = selected[i];
        return image;
    }

    private copyOf(picture: Picture): ImageData {
        const image = new ImageData(picture.width, picture.height);
        image.data.set(this.core.bytesOf(picture));
        // The library may leave anything in the fourth byte of RGB.
        if (picture.channels === 3) {
            const pixels = new Uint32Array(image.data.buffer);
            for (let i = 0; i < pixels.length; i++) pixels[i] |= OPAQUE;
        }
        return image;
    }
}
