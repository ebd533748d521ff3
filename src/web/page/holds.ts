// Shows the original or the selection for as long as a key or a button is held.
import { byId } from "./dom";
import type { Preview, View } from "./preview";

const KEYS: Record<string, View> = { o: "original", s: "selection" };

export function setUpHolds(preview: Preview): void {
    function hold(held: View): void {
        preview.setView(held);
        for (const view of Object.values(KEYS))
            byId(`hold-${view}`).ariaPressed = String(view === held);
    }
    const release = () => hold("result");

    for (const view of Object.values(KEYS)) {
        const button = byId(`hold-${view}`);
        button.onpointerdown = (event) => {
            button.setPointerCapture(event.pointerId);
            hold(view);
        };
        button.onkeydown = ({ key }) => {
            if (key === " " || key === "Enter") hold(view);
        };
        button.onlostpointercapture = button.onkeyup = button.onblur = release;
        // A long touch would otherwise open a menu.
        button.oncontextmenu = (event) => event.preventDefault();
    }

    addEventListener("keydown", (event) => {
        const view = KEYS[event.key.toLowerCase()];
        if (!view || event.ctrlKey || event.metaKey || event.altKey) return;
        // A list that has the focus would otherwise jump to a name with that letter.
        event.preventDefault();
        hold(view);
    });
    addEventListener("keyup", ({ key }) => {
        if (KEYS[key.toLowerCase()]) release();
    });
    addEventListener("blur", release);
}
