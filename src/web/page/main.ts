// Joins the parts of the page, and opens the sample.
import { Core } from "../shared/core";
import { switchedOn } from "../shared/table";
import { Brush } from "./brush";
import { setUpCentre } from "./centre";
import { commandFor, outputName, type Source } from "./command";
import { byId, complain, embedded, make, say } from "./dom";
import { Helper } from "./helper";
import { setUpHolds } from "./holds";
import { checkSize, listenForFiles } from "./opening";
import { setUpPanel } from "./panel";
import { Preview } from "./preview";
import { download, saveFullSize } from "./saving";
import { PROTECT, Settings } from "./settings";
import { Thumbnails } from "./thumbnails";

function showCommand(parts: string[]): void {
    const spans = parts.flatMap((part) => [" ", make("span", {}, part)]).slice(1);
    byId("command").replaceChildren(...spans);
    byId("copy").textContent = "Copy";
}

async function copyCommand(): Promise<void> {
    await navigator.clipboard.writeText(byId("command").textContent);
    byId("copy").textContent = "Copied";
}

async function start(): Promise<void> {
    const wasm = await embedded("core");
    const helper = new Helper(wasm);
    // The page's own copy of the library only answers questions about options.
    const core = await Core.load(wasm);
    const settings = new Settings(core);
    const preview = new Preview(helper, settings);
    const thumbnails = new Thumbnails(core.table.looks, helper, settings);
    const brush = new Brush((mask) => {
        if (!mask) return settings.unset(PROTECT);
        helper.ask("setMask", mask).catch(complain);
        say(settings.set(switchedOn(PROTECT)));
    });
    let source: Source;

    async function open(file: File): Promise<void> {
        say(`Opening ${file.name}…`);
        try {
            const size = await checkSize(file);
            source = { file, ...(await helper.ask("open", file)) };
            byId("file-name").textContent = file.name;
            byId("file-size").textContent = size;
        } catch (error) {
            say(`${file.name} was not opened. ${(error as Error).message}`);
            return;
        }
        say("");
        preview.setOriginal(source.original);
        brush.startAfresh(source.original);
        settings.fitTo(source.channels);
        await thumbnails.redraw();
    }

    setUpPanel(core.table, settings);
    setUpCentre(core.table, settings);
    setUpHolds(preview);
    settings.onChange(() => showCommand(commandFor(source, settings)));
    byId("copy").onclick = () => copyCommand().catch(complain);
    byId("save").onclick = () => {
        const work = { file: source.file, values: settings.values, mask: brush.mask };
        saveFullSize(wasm, work, outputName(source, settings.look.name));
    };
    byId("save-mask").onclick = () =>
        helper.ask("maskFile").then((png) => download(png, outputName(source, "mask")), complain);

    await open(new File([await embedded("sample")], "scene.png"));
    listenForFiles(open);
    addEventListener("pointerdown", () => say(""));
    document.body.inert = false;
}

start().catch((error) => say(`This browser cannot run the page. ${error.message}`));
