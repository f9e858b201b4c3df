import { Text, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { api, unwrap } from "../api/client";
import { Form } from "../shell/Form";
import { Loaded } from "../shell/States";
import { useWaysIn } from "./session";

export function ForgotPassword({ email: given = "" }: { email?: string }) {
  const { t } = useTranslation();
  const [email, setEmail] = useInputState(given);
  const ways = useWaysIn();
  const ask = useMutation({ mutationFn: () => unwrap(api.POST("/api/ui/login/reset", { body: { email } })) });
  if (ask.isSuccess)
    return (
      <Text size="sm" role="status">
        {t("account.linkMailed", { email })}
      </Text>
    );
  return (
    <Loaded query={ways}>
      {({ mails_links }) =>
        mails_links ? (
          <Form mutation={ask} action={t("account.mailLink")}>
            <Text size="sm">{t("account.forgotMail")}</Text>
            <TextInput
              label={t("account.email")}
              autoComplete="username"
              inputMode="email"
              value={email}
              onChange={setEmail}
              required
              autoFocus
            />
          </Form>
        ) : (
          <Text size="sm">{t("account.forgotNoMail")}</Text>
        )
      }
    </Loaded>
  );
}
