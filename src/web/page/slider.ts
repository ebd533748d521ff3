// A slider for one number, with a box beside it to type that in.
import { make } from "./dom";
import { numberAt, type Scale, stepOf, stepsOf } from "./scales";

export class Slider {
    readonly element: HTMLElement;
    private readonly range: HTMLInputElement;
    private readonly box: HTMLInputElement;
    private readonly unit = make("span", { className: "unit" });
    private scale!: Scale;

    /** `name` is the option's, and `part` tells its numbers apart if it has two. */
    constructor(name: string, part: string, onNumber: (number: number) => void) {
        const ariaLabel = `${name} ${part}`.trim();
        this.range = make("input", { type: "range", ariaLabel });
        this.box = make("input", { type: "number", step: "any", placeholder: "off", ariaLabel });
        this.range.oninput = () => onNumber(numberAt(this.scale, this.range.valueAsNumber));
        this.box.onchange = () => onNumber(this.box.valueAsNumber);
        const label = make("span", { className: "part", ariaHidden: "true" }, part);
        this.element = make("div", { className: "slider" }, label, this.range, this.box, this.unit);
    }

    show(scale: Scale, number: number, isOff: boolean): void {
        this.scale = scale;
        this.range.max = String(stepsOf(scale));
        // Neighbouring steps may round to one number, and a key has to get past them.
        if (numberAt(scale, this.range.valueAsNumber) !== number)
            this.range.valueAsNumber = stepOf(scale, number);
        this.range.ariaValueText = isOff ? "off" : `${number}${scale.unit}`;
        this.range.style.setProperty("--share", String(this.range.valueAsNumber / stepsOf(scale)));
        this.box.value = isOff ? "" : String(number);
        this.unit.textContent = isOff ? "" : scale.unit;
    }
}
