import { Button } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { api, type Schemas, unwrap } from "../api/client";
import { queryClient } from "../api/queries";
import { Problem } from "../shell/States";

/** The window loses its opener on the way, so it reports back through this. */
export const comingBack = new BroadcastChannel("back from the provider");
comingBack.onmessage = () => void queryClient.invalidateQueries();

export async function providerAddress(body: Schemas["ProviderSignIn"]): Promise<string> {
  return (await unwrap(api.POST("/api/ui/login/provider", { body }))).url;
}

/** Given an address, it opens a window of its own, so that the page and its recording go on. */
export function ProviderButton({ email }: { email?: string }) {
  const { t } = useTranslation();
  const go = useMutation({
    async mutationFn(popup: Window | null) {
      if (!email) return location.assign(await providerAddress({ path: location.pathname }));
      if (!popup) throw new Error(t("account.popupBlocked"));
      popup.opener = null;
      try {
        popup.location.replace(await providerAddress({ path: "/sign-in/done", email }));
      } catch (error) {
        popup.close();
        throw error;
      }
    },
  });
  // Browsers allow a new window only during the click.
  const open = () => go.mutate(email ? window.open("", "_blank", "width=560,height=720") : null);
  return (
    <>
      <Button loading={go.isPending} onClick={open}>
        {t("account.useProvider")}
      </Button>
      <Problem error={go.error} />
    </>
  );
}
