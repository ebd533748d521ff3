// Saves the result at full size. A worker of its own makes it, so the preview goes on meanwhile.
import type { Mask, Progress } from "../shared/jobs";
import type { Value } from "../shared/table";
import { byId, make, say } from "./dom";
import { Helper } from "./helper";

export function download(file: Blob, name: string): void {
    const href = URL.createObjectURL(file);
    make("a", { href, download: name }).click();
    // A browser may ask where to put the file before it reads it.
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function showProgress({ doing, done }: Progress): void {
    byId("doing").textContent = doing;
    byId<HTMLProgressElement>("done").value = done;
}

/** Cancel takes the place of Save, and the focus too if that had it. */
function showSaving(saving: boolean): void {
    const [leaving, coming] = (saving ? ["save", "cancel"] : ["cancel", "save"]).map(byId);
    const focused = document.activeElement === leaving;
    leaving.hidden = true;
    coming.hidden = false;
    byId("saving").hidden = !saving;
    if (focused) coming.focus();
}

export async function saveFullSize(
    wasm: Uint8Array<ArrayBuffer>,
    { file, values, mask }: { file: File; values: Value[]; mask?: Mask },
    name: string,
): Promise<void> {
    const helper = new Helper(wasm);
    helper.onProgress = showProgress;
    byId("cancel").onclick = () => helper.stop("That was cancelled.");
    say("");
    showProgress({ doing: "Reading", done: 0 });
    showSaving(true);
    try {
        if (mask) await helper.ask("setMask", mask);
        download(await helper.ask("fullSize", file, values), name);
    } catch (error) {
        say(`Nothing was saved. ${(error as Error).message}`);
    } finally {
        helper.stop("");
        showSaving(false);
    }
}
