// Has the browser decode a file, and gets the pixels out of it unchanged.
import type { Core, Picture, Size } from "../shared/core";

/** Every browser allows a canvas and a texture of this size. */
const TILE = 2048;

interface Tile extends Size {
    x: number;
    y: number;
}

/** What the values are to be: as the file has them, or converted so that they look right. */
type Values = "stored" | "sRGB";

function* tilesOf({ width, height }: Size): Generator<Tile> {
    for (let y = 0; y < height; y += TILE)
        for (let x = 0; x < width; x += TILE)
            yield { x, y, width: Math.min(TILE, width - x), height: Math.min(TILE, height - y) };
}

/** Exact only where pixels are opaque, since a 2D canvas multiplies colours by alpha. */
function readByCanvas(bitmap: ImageBitmap, { x, y, width, height }: Tile): Uint8ClampedArray {
    const canvas = new OffscreenCanvas(width, height);
    const context = canvas.getContext("2d", { willReadFrequently: true });
    if (!context) throw new Error("This browser gave the page no canvas.");
    context.drawImage(bitmap, -x, -y);
    return context.getImageData(0, 0, width, height).data;
}

/** A texture keeps the colours of translucent pixels. */
async function readByTexture(bitmap: ImageBitmap, tile: Tile): Promise<Uint8Array> {
    const { x, y, width, height } = tile;
    const gl = new OffscreenCanvas(1, 1).getContext("webgl2");
    if (!gl) throw new Error("A picture with transparency needs WebGL, which is off here.");
    const part = await createImageBitmap(bitmap, x, y, width, height, {
        premultiplyAlpha: "none",
        colorSpaceConversion: "none",
    });
    const texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, part);
    gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
    const bytes = new Uint8Array(4 * width * height);
    gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
    const failed = gl.getError() !== gl.NO_ERROR;
    part.close();
    gl.getExtension("WEBGL_lose_context")?.loseContext();
    if (failed) throw new Error("This browser could not read the picture's transparency.");
    return bytes;
}

function isOpaque(bytes: Uint8ClampedArray): boolean {
    for (let i = 3; i < bytes.length; i += 4) if (bytes[i] < 255) return false;
    return true;
}

async function fill(core: Core, picture: Picture, bitmap: ImageBitmap, values: Values) {
    let opaque = true;
    for (const tile of tilesOf(bitmap)) {
        let bytes: Uint8Array | Uint8ClampedArray = readByCanvas(bitmap, tile);
        if (!isOpaque(bytes)) {
            opaque = false;
            if (values === "stored") bytes = await readByTexture(bitmap, tile);
        }
        const pixels = core.bytesOf(picture);
        for (let row = 0; row < tile.height; row++)
            pixels.set(
                bytes.subarray(4 * tile.width * row, 4 * tile.width * (row + 1)),
                4 * ((tile.y + row) * picture.width + tile.x),
            );
    }
    if (opaque) core.dropAlpha(picture);
}

/** Gives the picture upright, as RGB unless some pixel is translucent. */
export async function decode(core: Core, file: Blob, values: Values): Promise<Picture> {
    const bitmap = await createImageBitmap(file, {
        premultiplyAlpha: "none",
        colorSpaceConversion: values === "stored" ? "none" : "default",
    }).catch(() => {
        throw new Error("It is damaged, or is not a picture that this browser can decode.");
    });
    try {
        const picture = core.newPicture(bitmap, 4);
        await fill(core, picture, bitmap, values);
        return picture;
    } finally {
        bitmap.close();
    }
}
