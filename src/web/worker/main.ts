// The worker, which does all work on pixels so that the page stays responsive.
import { Core, type Picture } from "../shared/core";
import type { Jobs, Progress, Reply, Request } from "../shared/jobs";
import { colourChunks } from "./colour";
import { decode } from "./decode";
import { encodePng } from "./png";
import { Previews } from "./previews";

let core: Core;
let previews: Previews;
let mask: Picture | undefined;

function reply(message: Reply, transfer: Transferable[] = []): void {
    postMessage(message, { transfer });
}

/** A callback for the part of a job that lies between two shares of it. It tells whole percents. */
function part(doing: string, from: number, to: number): (done: number) => void {
    let told = -1;
    return (done) => {
        const progress: Progress = { doing, done: Math.floor(from + done * (to - from)) };
        if (progress.done > told) reply({ progress });
        told = progress.done;
    };
}

function dropMask(): void {
    if (mask) core.free(mask);
    mask = undefined;
}

const jobs: Jobs = {
    async start(wasm) {
        core = await Core.load(wasm);
    },

    async open(file) {
        const picture = await decode(core, file, "sRGB");
        try {
            const next = new Previews(core, picture);
            previews?.free();
            previews = next;
        } finally {
            core.free(picture);
        }
        dropMask();
        const converted = !(await colourChunks(file));
        return { original: previews.original(), channels: picture.channels, converted };
    },

    async setMask(painted) {
        dropMask();
        mask = core.newPicture(painted, 1);
        core.bytesOf(mask).set(painted.bytes);
    },

    sorted: async (values, detail) => previews.sorted(values, detail, mask),

    selection: async (values) => previews.selection(values, mask),

    async fullSize(file, values) {
        const colour = await colourChunks(file);
        const picture = await decode(core, file, colour ? "stored" : "sRGB");
        core.onProgress = part("Sorting", 10, 40);
        core.render(values, picture, picture, mask);
        return encodePng(picture, core.bytesOf(picture), colour ?? [], part("Packing", 40, 100));
    },

    async maskFile() {
        if (!mask) throw new Error("Nothing has been painted.");
        return encodePng(mask, core.bytesOf(mask).slice(), [], () => {});
    },
};

async function serve({ id, job, inputs }: Request): Promise<void> {
    try {
        const result = await (jobs[job] as (...inputs: unknown[]) => Promise<unknown>)(...inputs);
        reply({ id, result }, result instanceof ImageData ? [result.data.buffer] : []);
    } catch (error) {
        reply({ id, error: (error as Error).message });
    }
}

// A job may wait for the browser, and no other may change the pictures meanwhile.
let queue = Promise.resolve();
self.onmessage = (event: MessageEvent<Request>) => {
    queue = queue.then(() => serve(event.data));
};
