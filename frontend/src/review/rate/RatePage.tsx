import { Button, Text } from "@mantine/core";
import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { Link, useParams } from "react-router";
import { useSession } from "../../account/session";
import { api, ofProject, unwrap } from "../../api/client";
import { count } from "../../shell/format";
import { Brand } from "../../shell/Page";
import { Loaded, Notice } from "../../shell/States";
import { CaseViewer, useViewer } from "../../viewer/CaseViewer";
import type { CaseImages } from "../../viewer/frames";
import { forgetDraft, type Item } from "./draft";
import { RatingPanel } from "./RatingPanel";
import classes from "./rate.module.css";
import { useOwnRating } from "./useOwnRating";

async function fetchNext(projectId: string) {
  const { item } = await unwrap(api.POST("/api/ui/projects/{project_id}/rating/next", ofProject(projectId)));
  if (!item) return null;
  const params = { path: { project_id: projectId, case_id: item.case_id } };
  return {
    item,
    images: await unwrap(api.GET("/api/ui/projects/{project_id}/cases/{case_id}/images", { params })),
  };
}

export default function RatePage() {
  const { projectId = "" } = useParams();
  const { me } = useSession();
  const client = useQueryClient();
  const [turn, setTurn] = useState(0);
  const rated = useOwnRating(projectId).data?.rated;
  const next = useQuery({
    queryKey: ["blind item", projectId, turn],
    queryFn: () => fetchNext(projectId),
    staleTime: "static",
    gcTime: 0,
  });
  function goOn() {
    forgetDraft(me.id, projectId);
    setTurn(turn + 1);
    void client.invalidateQueries({ queryKey: ["rating", projectId] });
  }
  return (
    <div className="room">
      <header className="bar">
        <Brand />
        <Text component="h1" fw={600}>
          Blind rating
        </Text>
        {!!rated && (
          <Text size="sm" c="dimmed">
            You have rated {count(rated, "item")}
          </Text>
        )}
        <Button component={Link} to={`/projects/${projectId}/rate`} variant="subtle" color="gray" ms="auto">
          Back to the project
        </Button>
      </header>
      <Loaded query={next}>
        {(given) =>
          given ? (
            <Desk key={given.item.id} projectId={projectId} {...given} onDone={goOn} />
          ) : (
            <Notice
              title="Nothing is left for you to rate"
              text="More comes as reads arrive. You are given no case that you have read, or of which you have replayed, verified or adjudicated a read."
            >
              <Button variant="default" onClick={goOn}>
                Look again
              </Button>
            </Notice>
          )
        }
      </Loaded>
    </div>
  );
}

function Desk({ images, ...props }: { projectId: string; item: Item; images: CaseImages; onDone(): void }) {
  const viewer = useViewer(images);
  return (
    <main className={classes.desk}>
      <div className={classes.images}>
        <CaseViewer viewer={viewer} />
      </div>
      <RatingPanel viewer={viewer} {...props} />
    </main>
  );
}
