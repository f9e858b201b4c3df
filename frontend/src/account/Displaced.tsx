import { Button, Text, Title } from "@mantine/core";
import { useTranslation } from "react-i18next";
import { Doorway } from "./Doorway";

/** In place of a page whose user is no longer the browser's. The only way on is a fresh page. */
export function Displaced() {
  const { t } = useTranslation();
  return (
    <Doorway>
      <Title order={1} size="h4">
        {t("account.displaced")}
      </Title>
      <Text size="sm">{t("account.displacedAdvice")}</Text>
      <Button onClick={() => location.replace("/")}>{t("account.goOn")}</Button>
    </Doorway>
  );
}
