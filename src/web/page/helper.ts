// The page's end of a worker.
import type { Jobs, Progress, Reply, Request } from "../shared/jobs";
import { byId } from "./dom";

/** A page from file:// may start a worker only from a blob. */
const script = URL.createObjectURL(
    new Blob([byId("worker").textContent], { type: "text/javascript" }),
);

export class Helper {
    onProgress: (progress: Progress) => void = () => {};
    private readonly worker = new Worker(script);
    private readonly waiting = new Map<number, [(result: never) => void, (error: Error) => void]>();
    private lastId = 0;

    constructor(wasm: Uint8Array<ArrayBuffer>) {
        this.worker.onmessage = ({ data }: MessageEvent<Reply>) => this.receive(data);
        this.worker.onerror = (event) => this.stop(`The page has failed: ${event.message}`);
        // If this fails then so does the next job, whose caller tells of it.
        this.ask("start", wasm).catch(() => {});
    }

    /** Jobs are done in the order in which they were asked for. */
    ask<Job extends keyof Jobs>(job: Job, ...inputs: Parameters<Jobs[Job]>) {
        const request: Request = { id: ++this.lastId, job, inputs };
        this.worker.postMessage(request);
        return new Promise<Awaited<ReturnType<Jobs[Job]>>>((resolve, reject) =>
            this.waiting.set(request.id, [resolve, reject]),
        );
    }

    /** Ends the worker at once, which frees its memory. Unfinished jobs fail with the message. */
    stop(message: string): void {
        this.worker.terminate();
        for (const [, reject] of this.waiting.values()) reject(new Error(message));
        this.waiting.clear();
    }

    private receive(reply: Reply): void {
        if ("progress" in reply) {
            this.onProgress(reply.progress);
            return;
        }
        const [resolve, reject] = this.waiting.get(reply.id) ?? [];
        this.waiting.delete(reply.id);
        if (reply.error === undefined) resolve?.(reply.result as never);
        else reject?.(new Error(reply.error));
    }
}
