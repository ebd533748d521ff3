// Takes a picture from the file dialog, a drop or the clipboard, and refuses what it cannot hold.
import { byId } from "./dom";

/** A sort takes up to 33 bytes of scratch for a pixel, and WebAssembly allots 2 GiB at a time. */
const MOST_MEGAPIXELS = 64;
const MOST_MEGABYTES = 500;

/** Reads only the header, so a picture that is too large is refused before it takes memory. */
function measure(file: File): Promise<HTMLImageElement> {
    const image = new Image();
    return new Promise<HTMLImageElement>((resolve, reject) => {
        image.onload = () => resolve(image);
        image.onerror = () =>
            reject(new Error("It is not a picture that this browser can read. Try a JPEG or PNG."));
        image.src = URL.createObjectURL(file);
    }).finally(() => URL.revokeObjectURL(image.src));
}

export async function checkSize(file: File): Promise<string> {
    const advice = "The pixweft command takes larger ones.";
    if (file.size > MOST_MEGABYTES * 1e6)
        throw new Error(`It is too large: the page takes up to ${MOST_MEGABYTES} MB. ${advice}`);
    const { naturalWidth, naturalHeight } = await measure(file);
    const size = `${naturalWidth} × ${naturalHeight}`;
    if (naturalWidth * naturalHeight > MOST_MEGAPIXELS * 1e6)
        throw new Error(
            `At ${size} it is too large: the page takes up to ${MOST_MEGAPIXELS} megapixels. ${advice}`,
        );
    return size;
}

export function listenForFiles(open: (file: File) => void): void {
    const input = byId<HTMLInputElement>("file");
    const openFirst = (files?: FileList | null) => files?.[0] && open(files[0]);
    const showTarget = (shown: boolean) => document.body.classList.toggle("dropping", shown);
    byId("open").onclick = () => input.click();
    input.onchange = () => {
        openFirst(input.files);
        // Otherwise the same file could not be chosen again.
        input.value = "";
    };
    addEventListener("paste", (event) => openFirst(event.clipboardData?.files));
    addEventListener("dragover", (event) => {
        event.preventDefault();
        showTarget(true);
    });
    addEventListener("dragleave", () => showTarget(false));
    addEventListener("drop", (event) => {
        event.preventDefault();
        showTarget(false);
        openFirst(event.dataTransfer?.files);
    });
}
