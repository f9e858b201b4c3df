import { Anchor, Button, Text, Title } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { Link, useLocation } from "react-router";
import { ApiError, api, type Schemas, unwrap } from "../api/client";
import { Loaded, Loading, Problem } from "../shell/States";
import { Doorway } from "./Doorway";
import { ForgotPassword } from "./ForgotPassword";
import { providerAddress } from "./ProviderButton";
import { SignInForm } from "./SignInForm";
import { useMe, useWaysIn } from "./session";

/** Where a sign-in link leads. */
export function Join() {
  const { hash, search } = useLocation();
  const forPassword = search === "?password";
  return (
    <Loaded query={useWaysIn()}>
      {({ provider }) => (
        <AskFirst key={hash} token={hash.slice(1)} forPassword={forPassword} provider={provider} />
      )}
    </Loaded>
  );
}

interface Props {
  token: string;
  forPassword: boolean;
  provider: Schemas["WaysIn"]["provider"];
}

/** Any site can send a browser here, so a link changes nobody's login without a click. */
function AskFirst(props: Props) {
  const { t } = useTranslation();
  const { token, provider } = props;
  const [agreed, setAgreed] = useState(false);
  const { data, error, refetch } = useQuery({
    queryKey: ["link owner", token],
    enabled: !agreed,
    retry: false,
    queryFn: () => unwrap(api.POST("/api/ui/login/link/owner", { body: { token } })),
  });
  if (!data) return error ? <Failed error={error} provider={provider} onRetry={refetch} /> : <Loading />;
  const { owner, displaces, step } = data;
  if (step === "sign_in_first")
    return (
      <Doorway>
        <Text size="sm">{t("account.signInToAccept", owner)}</Text>
        {displaces && <Text size="sm">{t("account.wouldDisplace", displaces)}</Text>}
        <SignInForm email={owner.email} />
      </Doorway>
    );
  const adds = step === "accept";
  if (agreed || !(adds || displaces)) return <UseLink {...props} adds={adds} />;
  return (
    <Doorway>
      <Title order={1} size="h4">
        {t(adds ? "account.anotherProject" : "account.anotherAccount")}
      </Title>
      <Text size="sm">{t(adds ? "account.accepting" : "account.linkIsFor", owner)}</Text>
      {displaces && <Text size="sm">{t("account.wouldDisplace", displaces)}</Text>}
      <Button variant={adds ? "filled" : "default"} onClick={() => setAgreed(true)}>
        {t(adds ? "account.accept" : "account.switchTo", owner)}
      </Button>
      <Button component={Link} to="/" replace variant={adds ? "default" : "filled"}>
        {t(adds ? "account.notNow" : "account.staySignedIn")}
      </Button>
    </Doorway>
  );
}

function UseLink({ token, forPassword, provider, adds }: Props & { adds: boolean }) {
  const { t } = useTranslation();
  const hasChoice = !adds && (provider === "only" || (provider === "offered" && !forPassword));
  const direct = useQuery({
    queryKey: ["join", token],
    enabled: !hasChoice,
    retry: false,
    async queryFn() {
      await unwrap(api.POST("/api/ui/login/link", { body: { token } }));
      // A fresh page, and no token in the history.
      location.replace(forPassword || adds ? "/?password" : "/");
      return null;
    },
  });
  const bind = useMutation({
    mutationFn: async () => location.replace(await providerAddress({ path: "/", token })),
  });
  const error = bind.error ?? direct.error;
  if (hasChoice && !isSpent(error))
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
  return error ? <Failed error={error} provider={provider} onRetry={direct.refetch} /> : <Loading />;
}

const isSpent = (error: Error | null) => error instanceof ApiError && error.status === 401;

function Failed({ error, provider, onRetry }: Pick<Props, "provider"> & { error: Error; onRetry(): void }) {
  const { t } = useTranslation();
  return (
    <Doorway>
      <Title order={1} size="h4">
        {t("account.linkFailed")}
      </Title>
      <Text size="sm">{error.message}</Text>
      {isSpent(error) ? (
        <OtherWaysIn provider={provider} />
      ) : (
        <Button onClick={() => onRetry()}>{t("retry")}</Button>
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
