import { Anchor, Button, Text, Title } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { Link, useLocation } from "react-router";
import { ApiError, api, type Schemas, unwrap } from "../api/client";
import { Loaded, Loading, Problem } from "../shell/States";
import { Doorway } from "./Doorway";
import { ForgotPassword } from "./ForgotPassword";
import { providerAddress } from "./ProviderButton";
import { useMe, useWaysIn } from "./session";

/** Where a sign-in link leads. */
export function Join() {
  const { hash, search } = useLocation();
  const forPassword = search === "?password";
  return (
    <Loaded query={useWaysIn()}>
      {({ provider }) => (
        <UseLink key={hash} token={hash.slice(1)} forPassword={forPassword} provider={provider} />
      )}
    </Loaded>
  );
}

interface Props {
  token: string;
  forPassword: boolean;
  provider: Schemas["WaysIn"]["provider"];
}

function UseLink({ token, forPassword, provider }: Props) {
  const { t } = useTranslation();
  const hasChoice = provider === "only" || (provider === "offered" && !forPassword);
  const direct = useQuery({
    queryKey: ["join", token],
    enabled: !hasChoice,
    retry: false,
    async queryFn() {
      await unwrap(api.POST("/api/ui/login/link", { body: { token } }));
      // A fresh page, and no token in the history.
      location.replace(forPassword ? "/?password" : "/");
      return null;
    },
  });
  const bind = useMutation({
    mutationFn: async () => location.replace(await providerAddress({ path: "/", token })),
  });
  const error = bind.error ?? direct.error;
  const isSpent = error instanceof ApiError && error.status === 401;
  if (hasChoice && !isSpent)
    return (
      <Doorway>
        <Text size="sm">{t("account.bind")}</Text>
        <Problem error={error} />
        <Button loading={bind.isPending} onClick={() => bind.mutate()}>
          {t("account.useProvider")}
        </Button>
        <Anchor
          component="button"
          size="sm"
          disabled={direct.isFetching}
          onClick={() => {
            bind.reset();
            void direct.refetch();
          }}
        >
          {t(provider === "only" ? "account.operatorsLink" : "account.withoutProvider")}
        </Anchor>
      </Doorway>
    );
  if (!error) return <Loading />;
  return (
    <Doorway>
      <Title order={1} size="h4">
        {t("account.linkFailed")}
      </Title>
      <Text size="sm">{error.message}</Text>
      {isSpent ? (
        <OtherWaysIn provider={provider} />
      ) : (
        <Button onClick={() => direct.refetch()}>{t("retry")}</Button>
      )}
    </Doorway>
  );
}

/** People come back by the link in their invitation, often in the browser that it signed in. */
function OtherWaysIn({ provider }: Pick<Props, "provider">) {
  const { t } = useTranslation();
  const { data: me, isPending } = useMe();
  if (isPending) return <Loading />;
  return (
    <>
      {!me && provider !== "only" && <ForgotPassword />}
      <Button component={Link} to="/" replace variant={me ? "filled" : "default"}>
        {me
          ? t("account.continueAs", { name: me.name })
          : t(provider === "none" ? "account.usePassword" : "account.signIn")}
      </Button>
    </>
  );
}
