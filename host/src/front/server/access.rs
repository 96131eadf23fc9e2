//! Who is asking. The API takes only a token and pages only a cookie, so no other site can call the
//! API through a visitor's browser.

use axum::extract::FromRequestParts;
use axum::http::header::{AUTHORIZATION, COOKIE, HOST, ORIGIN};
use axum::http::request::Parts;
use axum::http::{HeaderMap, Uri};

use super::App;
use crate::engine::{Key, SESSION};
use crate::model::{Denial, Error, Person, Result};

const COOKIE_NAME: &str = "ratrace_session";

/// Anyone at all.
#[derive(Clone, Default)]
pub struct Visitor {
    pub person: Option<Person>,
    pub cookie: Option<String>,
}

/// Someone who is invited.
pub struct Member(pub Person, pub Visitor);

pub struct Organiser(pub Person, pub Visitor);

pub fn is_api(uri: &Uri) -> bool {
    uri.path().starts_with("/api/")
}

fn header(headers: &HeaderMap, name: impl axum::http::header::AsHeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}

pub fn cookie(headers: &HeaderMap) -> Option<String> {
    let pairs =
        headers.get_all(COOKIE).iter().flat_map(|line| line.as_bytes().split(|&byte| byte == b';'));
    let mut pairs = pairs.filter_map(|pair| str::from_utf8(pair).ok()?.trim().split_once('='));
    pairs.find(|(name, _)| *name == COOKIE_NAME).map(|(_, value)| value.into())
}

/// A `Set-Cookie` line that starts a session, or with `None` ends it.
pub fn set_cookie(cookie: Option<&str>, request: &HeaderMap) -> String {
    let is_https = header(request, ORIGIN).is_some_and(|origin| origin.starts_with("https://"));
    let (seconds, secure) =
        (cookie.map_or(0, |_| SESSION.as_secs()), if is_https { "; Secure" } else { "" });
    format!(
        "{COOKIE_NAME}={}; Path=/; Max-Age={seconds}; HttpOnly; SameSite=Lax{secure}",
        cookie.unwrap_or_default()
    )
}

/// Whether a browser says that another site's page made this request.
pub fn is_cross_site(headers: &HeaderMap) -> bool {
    match (header(headers, "sec-fetch-site"), headers.get(ORIGIN)) {
        (Some(site), _) => !matches!(site, "same-origin" | "none"),
        (None, Some(_)) => {
            let host = header(headers, ORIGIN).and_then(|origin| origin.split_once("://"));
            host.is_none_or(|(_, host)| Some(host) != header(headers, HOST))
        }
        (None, None) => false,
    }
}

impl Visitor {
    pub async fn with_cookie(app: &App, cookie: Option<String>) -> Result<Self> {
        let Some(key) = cookie.clone().map(Key::Cookie) else { return Ok(Self::default()) };
        let person = app.blocking(move |app| app.contest.registry()?.holder(&key)).await?;
        Ok(Self { person, cookie })
    }

    fn form_secret(&self) -> Option<blake3::Hash> {
        let cookie = self.cookie.as_ref()?;
        Some(blake3::derive_key("ratrace forms, version 1", cookie.as_bytes()).into())
    }

    /// What this session's forms carry, which no other site can know.
    pub fn csrf(&self) -> Option<String> {
        self.form_secret().map(|secret| secret.to_string())
    }

    pub fn check_csrf(&self, sent: &str) -> Result<()> {
        // Hashes are compared in constant time.
        let is_right = self.form_secret().is_some_and(|secret| sent.parse().ok() == Some(secret));
        let problem = "this form is out of date: go back, reload the page, and send it again";
        is_right.then_some(()).ok_or_else(|| Error::denied(Denial::Forbidden, problem))
    }
}

impl FromRequestParts<App> for Visitor {
    type Rejection = Error;

    async fn from_request_parts(Parts { uri, headers, .. }: &mut Parts, app: &App) -> Result<Self> {
        if !is_api(uri) {
            return Self::with_cookie(app, cookie(headers)).await;
        }
        let scheme_and_token = header(headers, AUTHORIZATION).and_then(|line| line.split_once(' '));
        let (_, token) = scheme_and_token
            .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
            .ok_or_else(|| {
                Error::denied(Denial::NotSignedIn, "send `Authorization: Bearer TOKEN`")
            })?;
        let key = Key::Token(token.trim().into());
        let person = app.blocking(move |app| app.contest.registry()?.known(&key)).await?;
        Ok(Self { person: Some(person), cookie: None })
    }
}

impl FromRequestParts<App> for Member {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        let visitor = Visitor::from_request_parts(parts, app).await?;
        let problem = "you are not signed in: open your invitation link";
        let person =
            visitor.person.clone().ok_or_else(|| Error::denied(Denial::NotSignedIn, problem))?;
        Ok(Self(person, visitor))
    }
}

impl FromRequestParts<App> for Organiser {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        let Member(person, visitor) = Member::from_request_parts(parts, app).await?;
        let refusal = || Error::denied(Denial::Forbidden, "this is for the organiser alone");
        person.is_organiser.then_some(Self(person, visitor)).ok_or_else(refusal)
    }
}
