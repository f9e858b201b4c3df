import "@fontsource-variable/inter";
import "@mantine/core/styles.css";
import "./shell/global.css";
import "./locales/i18n";
import { MantineProvider } from "@mantine/core";
import { QueryClientProvider } from "@tanstack/react-query";
import { lazy, Suspense } from "react";
import { createRoot } from "react-dom/client";
import { BrowserRouter, Navigate, Outlet, Route, Routes } from "react-router";
import { ProviderRefused, SignedInAgain } from "./account/BackFromProvider";
import { Join } from "./account/Join";
import { SignedIn } from "./account/SignedIn";
import { queryClient } from "./api/queries";
import { Joined, TermsAccepted } from "./joining/Joined";
import { Home } from "./reading/Home";
import { styleNonce } from "./shell/nonce";
import { Loading } from "./shell/States";
import { theme } from "./shell/theme";

const ReadingRoom = lazy(() => import("./reading/ReadingRoom"));
const ReplayPage = lazy(() => import("./review/ReplayPage"));
const VerifyPage = lazy(() => import("./review/verify/VerifyPage"));
const AdjudicatePage = lazy(() => import("./review/adjudicate/AdjudicatePage"));
const RatePage = lazy(() => import("./review/rate/RatePage"));
const AdminPage = lazy(() => import("./admin/AdminPage"));
const TokensPage = lazy(() => import("./account/TokensPage"));
const ParticipationPage = lazy(() => import("./joining/ParticipationPage"));
const ProjectPage = lazy(() => import("./manage/ProjectPage"));

createRoot(document.getElementById("root") as HTMLElement).render(
  <MantineProvider theme={theme} forceColorScheme="dark" getStyleNonce={() => styleNonce}>
    <QueryClientProvider client={queryClient}>
      <BrowserRouter>
        <Suspense fallback={<Loading />}>
          <Routes>
            <Route path="join" element={<Join />} />
            <Route path="sign-in" element={<ProviderRefused />} />
            <Route path="sign-in/done" element={<SignedInAgain />} />
            <Route element={<SignedIn />}>
              <Route index element={<Home />} />
              <Route
                path="projects/:projectId/read"
                element={
                  <Joined>
                    <ReadingRoom />
                  </Joined>
                }
              />
              <Route path="projects/:projectId/me" element={<ParticipationPage />} />
              <Route path="admin/:tab?" element={<AdminPage />} />
              <Route path="tokens" element={<TokensPage />} />
              <Route
                element={
                  <TermsAccepted>
                    <Outlet />
                  </TermsAccepted>
                }
              >
                <Route path="projects/:projectId/:tab?" element={<ProjectPage />} />
                <Route path="projects/:projectId/verify/:readId" element={<VerifyPage />} />
                <Route path="projects/:projectId/adjudicate/:caseId" element={<AdjudicatePage />} />
                <Route path="projects/:projectId/rate/next" element={<RatePage />} />
                <Route path="reads/:readId" element={<ReplayPage />} />
              </Route>
            </Route>
            <Route path="*" element={<Navigate to="/" replace />} />
          </Routes>
        </Suspense>
      </BrowserRouter>
    </QueryClientProvider>
  </MantineProvider>,
);
