import { Alert, Button, Group, Modal, Stack, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useTranslation } from "react-i18next";
import { useSession, useUploads } from "../account/session";
import type { Draft } from "../capture/outbox";

/** A read that is wholly or partly on this device. `stranded`: its project is no longer the reader's. */
export function OnDevice({ draft, stranded = false }: { draft: Draft; stranded?: boolean }) {
  const { t } = useTranslation();
  const { uploader } = useSession();
  const [asking, { open, close }] = useDisclosure();
  const { readId, caseNumber: number, submitted, refusal } = draft;
  const reason = useUploads().refusals[readId];
  if (!stranded && !reason) {
    return (
      <Alert color={refusal ? "red" : "yellow"}>
        {refusal
          ? t("room.toMend", { number, reason: refusal })
          : t(submitted ? "home.unsent" : "home.unfinished", { number })}
      </Alert>
    );
  }
  return (
    <Alert color="red">
      <Group justify="space-between" wrap="nowrap">
        {stranded ? t("home.stranded", { number }) : t("home.refused", { number, reason })}
        <Button size="xs" variant="default" flex="none" onClick={open}>
          {t("home.erase")}
        </Button>
      </Group>
      <Modal opened={asking} onClose={close} title={t("home.erase")}>
        <Stack>
          <Text size="sm">{t("home.eraseWarning", { number })}</Text>
          <Group justify="end">
            <Button variant="default" data-autofocus onClick={close}>
              {t("home.keep")}
            </Button>
            <Button color="red" onClick={() => uploader.drop(readId)}>
              {t("home.eraseForGood")}
            </Button>
          </Group>
        </Stack>
      </Modal>
    </Alert>
  );
}
