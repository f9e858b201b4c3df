import { Modal, Stack, Text } from "@mantine/core";
import { useEffect, useMemo, useReducer, useState } from "react";
import { useTranslation } from "react-i18next";
import { Outlet } from "react-router";
import type { Schemas } from "../api/client";
import { Uploader } from "../capture/uploader";
import { Loaded } from "../shell/States";
import { Displaced } from "./Displaced";
import { Doorway } from "./Doorway";
import { PasswordReminder } from "./PasswordReminder";
import { SignInForm } from "./SignInForm";
import { SessionContext, useMe } from "./session";
import { useSharedLogin } from "./tabs";

/** When a login ends, the page stays as it is behind the form, so that a recording goes on. */
export function SignedIn() {
  const query = useMe();
  const [known, setKnown] = useState<Schemas["Me"] | null>(null);
  const [displaced, displace] = useReducer(() => true, false);
  if (query.data && query.data !== known && !displaced) {
    if (known && known.id !== query.data.id) displace();
    else setKnown(query.data);
  }
  if (displaced) return <Displaced />;
  if (known) return <Session me={known} ended={query.data === null} onDisplaced={displace} />;
  return (
    <Loaded query={query}>
      {() => (
        <Doorway>
          <SignInForm />
        </Doorway>
      )}
    </Loaded>
  );
}

function Session({ me, ended, onDisplaced }: { me: Schemas["Me"]; ended: boolean; onDisplaced(): void }) {
  const { t } = useTranslation();
  const [uploader] = useState(() => new Uploader(me.id));
  const [dismissed, setDismissed] = useState(false);
  useEffect(() => {
    const stop = new AbortController();
    void uploader.run(stop.signal);
    return () => stop.abort();
  }, [uploader]);
  useSharedLogin(me.id, ended, uploader, onDisplaced);
  if (dismissed && !ended) setDismissed(false);
  const session = useMemo(() => ({ me, uploader, askToSignIn: () => setDismissed(false) }), [me, uploader]);
  return (
    <SessionContext value={session}>
      <PasswordReminder />
      <Outlet />
      <Modal opened={ended && !dismissed} onClose={() => setDismissed(true)} title={t("account.signInAgain")}>
        <Stack>
          <Text size="sm">{t("account.expired")}</Text>
          <SignInForm email={me.email} />
        </Stack>
      </Modal>
    </SessionContext>
  );
}
