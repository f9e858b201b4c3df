import { Button, Menu, Modal, Stack, Text } from "@mantine/core";
import { IconChevronDown } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { Link } from "react-router";
import { api, unwrap } from "../api/client";
import { Problem } from "../shell/States";
import { Browsers } from "./Browsers";
import { PasswordForm } from "./PasswordForm";
import { useSession, useUploads } from "./session";
import { tellOtherTabs } from "./tabs";

export function AccountMenu() {
  const { t } = useTranslation();
  const { me } = useSession();
  const [asking, setAsking] = useState<"password" | "browsers" | "unsent" | "leaving" | null>(null);
  const unsent = useUploads().drafts.length;
  const signOut = useMutation({
    mutationFn: () => unwrap(api.DELETE("/api/ui/login")),
    onSuccess() {
      tellOtherTabs(null);
      location.assign("/");
    },
  });
  const close = () => setAsking(null);
  const leave = () => (me.can_return ? signOut.mutate() : setAsking("leaving"));
  const title = t(me.has_password ? "account.changePassword" : "account.setPassword");
  return (
    <>
      <Menu position="bottom-end">
        <Menu.Target>
          <Button variant="subtle" color="gray" rightSection={<IconChevronDown size={16} />}>
            <bdi>{me.name}</bdi>
          </Button>
        </Menu.Target>
        <Menu.Dropdown>
          <Menu.Label>{me.email}</Menu.Label>
          {me.is_admin && (
            <Menu.Item component={Link} to="/admin">
              {t("account.admin")}
            </Menu.Item>
          )}
          {me.may_set_password && <Menu.Item onClick={() => setAsking("password")}>{title}</Menu.Item>}
          <Menu.Item onClick={() => setAsking("browsers")}>{t("account.browsers")}</Menu.Item>
          <Menu.Item component={Link} to="/tokens">
            {t("tokens.title")}
          </Menu.Item>
          <Menu.Item onClick={() => (unsent ? setAsking("unsent") : leave())}>
            {t("account.signOut")}
          </Menu.Item>
        </Menu.Dropdown>
      </Menu>
      <Modal opened={asking === "password"} onClose={close} title={title}>
        <PasswordForm onDone={close} />
      </Modal>
      <Modal opened={asking === "browsers"} onClose={close} title={t("account.browsers")} size="lg">
        <Browsers />
      </Modal>
      <Modal opened={asking === "unsent"} onClose={close} title={t("account.signOut")}>
        <Stack>
          {unsent > 0 && <Text size="sm">{t("account.unsent", { count: unsent })}</Text>}
          <Button data-autofocus onClick={close}>
            {t("account.staySignedIn")}
          </Button>
          <Button variant="default" loading={signOut.isPending} onClick={leave}>
            {t(unsent ? "account.signOutAnyway" : "account.signOut")}
          </Button>
        </Stack>
      </Modal>
      <Modal opened={asking === "leaving"} onClose={close} title={t("account.signOut")}>
        <Stack>
          <Text size="sm">{t("account.signOutWarning")}</Text>
          <PasswordForm onDone={() => signOut.mutate()} />
          <Button variant="default" loading={signOut.isPending} onClick={() => signOut.mutate()}>
            {t("account.signOutAnyway")}
          </Button>
        </Stack>
      </Modal>
      <Modal opened={signOut.isError} onClose={signOut.reset} title={t("account.stillSignedIn")}>
        <Problem error={signOut.error} />
      </Modal>
    </>
  );
}
