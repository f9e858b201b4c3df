/** Heat maps as small pictures that lie on a frame. docs/reviewing.md states the method. */

import type { Frame } from "../../viewer/frames";
import type { Attention, Spot } from "./attention";
import type { Reader } from "./readers";

export type HeatMode = "combined" | "each" | "off";

export interface HeatMap {
  columns: number;
  rows: number;
  /** The side of a cell, in pixels of the image. */
  cellPx: number;
  rgba: Uint8ClampedArray<ArrayBuffer>;
}

type Rgb = [number, number, number];

const CELLS = 160; // along the longer side
const SIGMA = 0.025 * CELLS;
const OPACITY = 0.62;
const FAINTEST = 0.11; // where the blur is cut off, three deviations out
export const RAMP = ["#3b4cc0", "#20b2aa", "#f5e642", "#ff3b1f"];

/** The scale is the same on every frame of the case, so a slice that was scrolled past stays cold. */
export function heatMaps(attention: Attention, readers: Reader[], mode: Exclude<HeatMode, "off">) {
  const field = new Float32Array(CELLS * CELLS);
  const spotsOn = (frame: Frame, of: Reader[]) =>
    of.flatMap(({ letter }) => attention.get(frame)?.get(letter)?.spots ?? []);
  const ramp = RAMP.map(rgbOf);
  const layers = (mode === "each" ? readers.map((reader) => [reader]) : [readers]).map((of) => ({
    of,
    colour: mode === "each" && of[0] ? rgbOf(of[0].colour) : null,
    peak: Math.max(0, ...[...attention.keys()].map((frame) => blur(field, frame, spotsOn(frame, of)))),
  }));

  return (frame: Frame): HeatMap => {
    const { columns, rows, cellPx } = gridOf(frame);
    const rgba = new Uint8ClampedArray(4 * columns * rows);
    const hottest = new Float32Array(columns * rows).fill(FAINTEST);
    for (const { of, colour, peak } of layers) {
      if (!blur(field, frame, spotsOn(frame, of))) continue;
      for (let at = 0; at < hottest.length; at++) {
        const heat = Math.sqrt((field[at] as number) / peak);
        if (heat <= (hottest[at] as number)) continue;
        hottest[at] = heat;
        const opacity = OPACITY * Math.min(1, ((heat - FAINTEST) / (1 - FAINTEST)) * (colour ? 1.2 : 2));
        rgba.set([...(colour ?? along(ramp, heat)), 255 * opacity], 4 * at);
      }
    }
    return { columns, rows, cellPx, rgba };
  };
}

function gridOf({ width, height }: Frame) {
  const cellPx = Math.max(width, height) / CELLS;
  const cells = (px: number) => Math.min(Math.ceil(px / cellPx), CELLS);
  return { cellPx, columns: cells(width), rows: cells(height) };
}

/** Fills `field` with a Gaussian for each spot, and gives its highest value. With no spots, zero. */
function blur(field: Float32Array, frame: Frame, spots: Spot[]): number {
  if (!spots.length) return 0;
  const { columns, rows, cellPx } = gridOf(frame);
  const bell = (px: number, cells: number): [first: number, weights: number[]] => {
    const middle = px / cellPx - 0.5;
    const first = Math.max(Math.ceil(middle - 3 * SIGMA), 0);
    const length = Math.min(Math.floor(middle + 3 * SIGMA) + 1, cells) - first;
    return [first, Array.from({ length }, (_, at) => Math.exp(-(((first + at - middle) / SIGMA) ** 2) / 2))];
  };
  let peak = 0;
  field.fill(0);
  for (const { x, y, share } of spots) {
    const [[left, across], [top, down]] = [bell(x, columns), bell(y, rows)];
    for (const [row, weight] of down.entries()) {
      let at = (top + row) * columns + left;
      for (const other of across) {
        field[at] = (field[at] as number) + share * weight * other;
        peak = Math.max(peak, field[at++] as number);
      }
    }
  }
  return peak;
}

function along(ramp: Rgb[], heat: number): number[] {
  const at = Math.min(heat, 1 - 1e-6) * (ramp.length - 1);
  const [from, to] = ramp.slice(Math.floor(at)) as [Rgb, Rgb];
  return from.map((value, channel) => value + ((to[channel] as number) - value) * (at % 1));
}

function rgbOf(hex: string): Rgb {
  return [1, 3, 5].map((at) => Number.parseInt(hex.slice(at, at + 2), 16)) as Rgb;
}
