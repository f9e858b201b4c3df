import { Anchor, Divider, PasswordInput, Stack, TextInput } from "@mantine/core";
import { useDisclosure, useInputState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { api, unwrap } from "../api/client";
import { queryClient } from "../api/queries";
import { Form } from "../shell/Form";
import { Loaded } from "../shell/States";
import { ForgotPassword } from "./ForgotPassword";
import { ProviderButton } from "./ProviderButton";
import { useWaysIn } from "./session";

/** Given an address, only that account can sign in: the page behind holds its work. */
export function SignInForm({ email }: { email?: string }) {
  const { t } = useTranslation();
  return (
    <Loaded query={useWaysIn()}>
      {({ provider }) => (
        <Stack>
          {provider !== "none" && <ProviderButton email={email} />}
          {provider === "offered" && <Divider label={t("account.orPassword")} />}
          {provider !== "only" && <WithPassword email={email} />}
        </Stack>
      )}
    </Loaded>
  );
}

function WithPassword({ email: fixed }: { email?: string }) {
  const { t } = useTranslation();
  const [email, setEmail] = useInputState(fixed ?? "");
  const [password, setPassword] = useInputState("");
  const [forgotten, { toggle }] = useDisclosure();
  const signIn = useMutation({
    mutationFn: () => unwrap(api.POST("/api/ui/login/password", { body: { email, password } })),
    onSuccess: () => queryClient.invalidateQueries(),
  });
  return (
    <Stack>
      {forgotten ? (
        <ForgotPassword email={email} />
      ) : (
        <Form mutation={signIn} action={t("account.signIn")}>
          <TextInput
            label={t("account.email")}
            autoComplete="username"
            inputMode="email"
            value={email}
            onChange={setEmail}
            readOnly={Boolean(fixed)}
            required
          />
          <PasswordInput
            label={t("account.password")}
            autoComplete="current-password"
            value={password}
            onChange={setPassword}
            required
          />
        </Form>
      )}
      <Anchor component="button" size="sm" onClick={toggle}>
        {t(forgotten ? "account.backToSignIn" : "account.forgot")}
      </Anchor>
    </Stack>
  );
}
