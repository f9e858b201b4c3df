import { Button, Group, Modal, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useTranslation } from "react-i18next";
import { useLocation } from "react-router";
import { PasswordForm } from "./PasswordForm";
import { useSession } from "./session";

/** On the first page alone, and in nobody's way, unless their link was for a new password. */
export function PasswordReminder() {
  const { t } = useTranslation();
  const { me } = useSession();
  const { pathname, search } = useLocation();
  const [setting, { open, close }] = useDisclosure(search === "?password");
  if (me.can_return || pathname !== "/") return null;
  return (
    <Group component="aside" justify="center" p="xs" bg="var(--mantine-primary-color-light)">
      <Text size="sm">{t("account.whyPassword")}</Text>
      <Button size="xs" onClick={open}>
        {t("account.setPassword")}
      </Button>
      <Modal opened={setting} onClose={close} title={t("account.setPassword")}>
        <PasswordForm onDone={close} />
      </Modal>
    </Group>
  );
}
