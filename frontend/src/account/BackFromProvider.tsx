import { Button, Text, Title } from "@mantine/core";
import { useEffect } from "react";
import { useTranslation } from "react-i18next";
import { Link, useSearchParams } from "react-router";
import texts from "../locales/en/account.json";
import { Doorway } from "./Doorway";
import { comingBack } from "./ProviderButton";

const REASONS = Object.keys(texts.refused) as (keyof typeof texts.refused)[];

export function ProviderRefused() {
  const { t } = useTranslation();
  const [search] = useSearchParams();
  const reason = REASONS.find((each) => each === search.get("problem")) ?? "failed";
  return (
    <Doorway>
      <Title order={1} size="h4">
        {t("account.notSignedIn")}
      </Title>
      <Text size="sm">{t(`refused.${reason}`)}</Text>
      {search.has("again") ? (
        <Button onClick={() => window.close()}>{t("account.closeWindow")}</Button>
      ) : (
        <Button component={Link} to="/" replace>
          {t("account.backToSignIn")}
        </Button>
      )}
    </Doorway>
  );
}

/** In the window that a page opened to sign in again. */
export function SignedInAgain() {
  const { t } = useTranslation();
  useEffect(() => {
    comingBack.postMessage(null);
    window.close();
  }, []);
  return (
    <Doorway>
      <Text size="sm">{t("account.signedInAgain")}</Text>
    </Doorway>
  );
}
