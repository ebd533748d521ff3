// The C library, as WebAssembly. core/bridge.h describes each of its functions.
import { Table, type Value } from "./table";

type Address = number;

interface Bridge {
    memory: WebAssembly.Memory;
    tell_table(): void;
    new_picture(width: number, height: number, channels: number): Address;
    free_picture(picture: Address): void;
    pixels_of(picture: Address): Address;
    drop_alpha(picture: Address): void;
    clear_values(): void;
    add_value(...fields: number[]): void;
    has_effect(option: number): number;
    check_values(channels: number): Address;
    resize_picture(source: Address, destination: Address): Address;
    render(source: Address, destination: Address): Address;
}

export interface Size {
    width: number;
    height: number;
}

/** Pixels in the library's memory. Gray has one byte for each; RGB and RGBA both have four. */
export interface Picture extends Size {
    address: Address;
    channels: number;
}

const OUT_OF_MEMORY = "This browser has too little memory for that picture.";

/** The C library links calls for files and clocks, which a sort never makes. Each gives ENOSYS. */
const NO_SYSTEM = { wasi_snapshot_preview1: new Proxy({}, { get: () => () => 52 }) };

export class Core {
    readonly table = new Table();
    onProgress: (done: number) => void = () => {};
    private bridge!: Bridge;

    static async load(wasm: BufferSource): Promise<Core> {
        const core = new Core();
        const script = {
            ...core.table.listeners((address) => core.text(address)),
            on_progress: (done: number) => core.onProgress(done),
        };
        const { instance } = await WebAssembly.instantiate(wasm, { script, ...NO_SYSTEM });
        core.bridge = instance.exports as unknown as Bridge;
        core.bridge.tell_table();
        return core;
    }

    newPicture({ width, height }: Size, channels: number): Picture {
        const address = this.bridge.new_picture(width, height, channels);
        if (!address) throw new Error(OUT_OF_MEMORY);
        return { address, width, height, channels };
    }

    free(picture: Picture): void {
        this.bridge.free_picture(picture.address);
    }

    /** Valid until the next call that may allocate. */
    bytesOf({ address, width, height, channels }: Picture): Uint8Array {
        const length = width * height * (channels === 1 ? 1 : 4);
        return this.memoryFrom(this.bridge.pixels_of(address)).subarray(0, length);
    }

    dropAlpha(picture: Picture): void {
        this.bridge.drop_alpha(picture.address);
        picture.channels = 3;
    }

    resized(source: Picture, size: Size): Picture {
        const result = this.newPicture(size, source.channels);
        this.raise(this.bridge.resize_picture(source.address, result.address));
        return result;
    }

    /** Sorts, or draws the selection into a gray destination. `mask` is for "image" options. */
    render(values: Value[], source: Picture, destination: Picture, mask?: Picture): void {
        this.setValues(values, mask);
        this.raise(this.bridge.render(source.address, destination.address));
    }

    /** Whether the values give that option what it needs, as a centre needs round lines. */
    hasEffect(values: Value[], option: string): boolean {
        this.setValues(values);
        return Boolean(this.bridge.has_effect(this.placeOf(option)));
    }

    /** What the command would say against these values, or "". */
    objection(values: Value[], channels: number): string {
        this.setValues(values);
        return this.text(this.bridge.check_values(channels));
    }

    private placeOf(option: string): number {
        return this.table.options.indexOf(this.table.option(option));
    }

    private setValues(values: Value[], mask?: Picture): void {
        this.bridge.clear_values();
        for (const { option, choice, numbers, percents } of values) {
            const { choices, kind } = this.table.option(option);
            this.bridge.add_value(
                this.placeOf(option),
                choice ? choices.indexOf(choice) : 0,
                numbers.length,
                numbers[0] ?? 0,
                numbers[1] ?? 0,
                Number(percents),
                kind === "image" ? (mask?.address ?? 0) : 0,
            );
        }
    }

    private raise(message: Address): void {
        const text = this.text(message);
        if (text) throw new Error(text.startsWith("out of memory") ? OUT_OF_MEMORY : text);
    }

    /** Addresses past 2 GiB arrive as negative numbers. */
    private memoryFrom(address: Address): Uint8Array {
        return new Uint8Array(this.bridge.memory.buffer, address >>> 0);
    }

    private text(address: Address): string {
        if (!address) return "";
        const bytes = this.memoryFrom(address);
        return new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
    }
}
