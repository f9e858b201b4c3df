import { Box, Button, Text } from "@mantine/core";
import { useElementSize } from "@mantine/hooks";
import * as Plot from "@observablehq/plot";
import { IconDownload } from "@tabler/icons-react";
import { type ReactNode, useEffect, useRef } from "react";
import { styleNonce } from "../../shell/nonce";
import { Card } from "../overview/Card";
import { saveFigure } from "./saveFigure";

/** Told apart by colour-blind readers, on the dark page and on white paper. */
export const COLOURS = ["#1fa187", "#e69f00", "#4a90e2", "#cc79a7", "#d55e00", "#8a94a6"] as const;

interface Props {
  title: string;
  /** Draw text and rules in `currentColor`, which is black in the saved file. */
  plot: (width: number) => Plot.PlotOptions;
  /** How to read it. */
  children?: ReactNode;
}

export function Figure({ title, plot, children }: Props) {
  const { ref: measured, width } = useElementSize<HTMLDivElement>();
  const ref = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!width) return;
    const style = "font-size: 13px; font-family: inherit; --plot-background: var(--panel)";
    const drawn = Plot.plot({ width, ariaLabel: title, style, ...plot(width) } as Plot.PlotOptions);
    drawn.style.margin = "0";
    for (const sheet of drawn.querySelectorAll("style")) sheet.nonce = styleNonce;
    ref.current?.replaceChildren(drawn);
  }, [width, title, plot]);
  const save = (
    <Button
      size="compact-xs"
      variant="subtle"
      color="gray"
      leftSection={<IconDownload size={14} />}
      onClick={() => ref.current && saveFigure(ref.current, title)}
    >
      Save as SVG
    </Button>
  );
  return (
    <Card title={title} aside={save}>
      <Box ref={measured} dir="ltr" miw={0} style={{ overflowX: "auto" }}>
        <div ref={ref} />
      </Box>
      {children && (
        <Text component="div" size="sm" c="dimmed" mt="sm" maw={900}>
          {children}
        </Text>
      )}
    </Card>
  );
}
