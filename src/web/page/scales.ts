// How far each slider goes. A finite range is the table's; an endless one gets a useful part.
import type { Option, Value } from "../shared/table";

export interface Scale {
    low: number;
    high: number;
    /** Above 1, small numbers get more of the slider's length. */
    power: number;
    unit: string;
}

const PERCENTILES: Scale = { low: 0, high: 100, power: 1, unit: "%" };
const SHARE_OF_SIDE: Scale = { low: 0, high: 100, power: 3, unit: "%" };
const DEGREES: Scale = { low: 0, high: 360, power: 1, unit: "°" };

export function scaleOf(option: Option, value: Value, index: number): Scale {
    const { low, high } = option.ranges[index];
    if (value.percents) return option.percents === "of side" ? SHARE_OF_SIDE : PERCENTILES;
    if (option.kind === "name or number" || value.choice === "hue") return DEGREES;
    if (option.whole) return { low, high: Math.min(high, low + 100), power: 1, unit: "" };
    if (Number.isFinite(high)) return { low, high, power: 1, unit: "" };
    return { low: 0, high: 1, power: Number.isFinite(low) ? 2 : 1, unit: "" };
}

/** A slider on an even scale steps by the last digit that is shown, and any other by hundredths. */
export function stepsOf({ low, high, power }: Scale): number {
    return power > 1 ? 100 : Math.round((high - low) * (high - low > 10 ? 1 : 100));
}

export function numberAt(scale: Scale, step: number): number {
    const number = scale.low + (scale.high - scale.low) * (step / stepsOf(scale)) ** scale.power;
    return Number(number.toPrecision(scale.power > 1 && number < 10 ? 2 : 3));
}

export function stepOf(scale: Scale, number: number): number {
    const share = Math.max((number - scale.low) / (scale.high - scale.low), 0);
    return Math.round(stepsOf(scale) * Math.min(share, 1) ** (1 / scale.power));
}
