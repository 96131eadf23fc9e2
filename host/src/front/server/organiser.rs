//! What only an organiser may do, from a page or through the API.

use std::collections::HashMap;
use std::time::Duration;

use axum::Form;
use axum::body::Body;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect, Response};
use serde_json::json;
use tokio_util::io::ReaderStream;

use super::App;
use super::access::Organiser;
use super::reply::{download, json};
use crate::engine::{Invitation, Ladder, Order};
use crate::model::{Denial, Error, Result, Status};
use crate::report::site::Content;

/// How long a reply waits for the standings to follow an order.
const PATIENCE: Duration = Duration::from_secs(20);
const LATEST_VERDICTS: usize = 10;

type Fields = HashMap<String, String>;

fn order(fields: &Fields) -> Result<Order> {
    serde_json::from_value(json!(fields))
        .map_err(|error| Error::denied(Denial::Invalid, format!("this is no order: {error}")))
}

/// Whether the standings come to be so in good time.
async fn becomes(app: &App, holds: impl Fn(&Ladder) -> bool) -> bool {
    let mut published = app.queue.published.clone();
    let waiting = published.wait_for(|published| holds(&published.ladder));
    tokio::time::timeout(PATIENCE, waiting).await.is_ok_and(|found| found.is_ok())
}

async fn obey(app: &App, order: Order) -> Result<Vec<Invitation>> {
    let given = order.clone();
    let invitations = app.blocking(move |app| app.contest.registry()?.obey(&given)).await?;
    app.queue.wake();
    match order {
        Order::Disqualify { name, .. } => becomes(app, |ladder| !ladder.has_entrant(&name)).await,
        Order::Final => becomes(app, Ladder::is_final).await,
        _ => true,
    };
    Ok(invitations)
}

pub async fn page(
    Organiser(person, visitor): Organiser,
    State(app): State<App>,
) -> Result<Response> {
    app.blocking(move |app| {
        let registry = app.contest.registry()?;
        let judged = registry.history(&person)?.into_iter();
        let judged =
            judged.filter(|upload| !matches!(upload.status, Status::Queued | Status::Playing));
        let content = Content::Organiser {
            people: registry.people()?,
            queue: app.progress(app.contest.queue(&registry)?),
            uploads: app.progress(judged.take(LATEST_VERDICTS)),
            trouble: app.queue.trouble.borrow().clone(),
        };
        app.page(&visitor, &content)
    })
    .await
}

pub async fn order_by_form(
    Organiser(_, visitor): Organiser,
    State(app): State<App>,
    Form(fields): Form<Fields>,
) -> Result<Response> {
    visitor.check_csrf(fields.get("csrf").map_or("", String::as_str))?;
    match obey(&app, order(&fields)?).await? {
        none if none.is_empty() => Ok(Redirect::to("/organiser").into_response()),
        invitations => {
            app.blocking(move |app| app.page(&visitor, &Content::Invitations { invitations })).await
        }
    }
}

pub async fn order_by_api(
    _: Organiser,
    State(app): State<App>,
    Path(word): Path<String>,
    Query(mut fields): Query<Fields>,
) -> Result<Response> {
    fields.insert("order".into(), word);
    json(&json!({ "invitations": obey(&app, order(&fields)?).await? }))
}

pub async fn freeze(_: Organiser, State(app): State<App>) -> Result<Response> {
    obey(&app, Order::Freeze).await?;
    json(&json!({ "frozen": true }))
}

pub async fn play_final(_: Organiser, State(app): State<App>) -> Result<(StatusCode, Response)> {
    obey(&app, Order::Final).await?;
    let is_played = app.published().ladder.is_final();
    let status = if is_played { StatusCode::OK } else { StatusCode::ACCEPTED };
    Ok((status, json(&json!({ "frozen": true, "finished": is_played }))?))
}

pub async fn queue(_: Organiser, State(app): State<App>) -> Result<Response> {
    app.blocking(|app| json(&app.contest.queue(&app.contest.registry()?)?)).await
}

pub async fn export(_: Organiser, State(app): State<App>) -> Result<Response> {
    let calendar = app.blocking(|app| app.contest.registry()?.calendar()).await?;
    if calendar.final_seed.is_some() && !becomes(&app, Ladder::is_final).await {
        return Err(Error::denied(
            Denial::Conflict,
            "the final is still being played: export when it is over",
        ));
    }
    let zip = app
        .blocking(|app| app.contest.export(&app.contest.registry()?, &app.published().ladder))
        .await?;
    let stream = ReaderStream::new(tokio::fs::File::from_std(zip));
    Ok(download("contest.zip", "application/zip", Body::from_stream(stream)))
}
