// The handle on the picture that moves the centre of rays, circles and the spiral.
import type { Table } from "../shared/table";
import { byId, inside, nudged, type Point, placeAt, pointOf } from "./dom";
import { CENTRE, type Settings } from "./settings";

export function setUpCentre(table: Table, settings: Settings): void {
    const handle = byId("centre");
    const { usual } = table.option(CENTRE);
    const centre = () => (settings.given(CENTRE) ?? usual).numbers as Point;

    function moveTo(point: Point | undefined): void {
        if (point) settings.set({ ...usual, numbers: point.map((n) => Number(n.toFixed(3))) });
    }

    handle.onpointerdown = (event) => handle.setPointerCapture(event.pointerId);
    handle.onpointermove = (event) => {
        if (handle.hasPointerCapture(event.pointerId)) moveTo(inside(pointOf(event)));
    };
    handle.onkeydown = (event) => moveTo(nudged(centre(), event));
    settings.onChange(() => {
        handle.hidden = !settings.hasEffect(CENTRE);
        placeAt(handle, inside(centre()));
    });
}
