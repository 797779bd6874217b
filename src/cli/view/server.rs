//! Serves the page, and the ticks that it asks for, to this computer alone.

use std::convert::Infallible;
use std::net::Ipv4Addr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use hyper::header::{self, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, Response, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::TcpListener;
use tokio::time::sleep;

use super::history::History;
use crate::cli::{Console, Stop};
use crate::tools::page::{Feed, Page};

/// Between two looks at the trace. It is also the most often that a page is redrawn.
const PAUSE: Duration = Duration::from_millis(50);
/// For which a request waits for news. A hidden tab's timers are slowed down, but its requests are not.
const PATIENCE: Duration = Duration::from_secs(20);

struct Site {
    page: String,
    history: Mutex<History>,
    port: u16,
}

/// Until the process is ended.
pub fn serve(history: History, title: String, port: u16, console: &mut Console) -> Result<(), Stop> {
    let cannot_serve = |error| Stop::Usage(format!("cannot serve the page: {error}; try another `--port`"));
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(cannot_serve)?;
    let listener = runtime.block_on(TcpListener::bind((Ipv4Addr::LOCALHOST, port))).map_err(cannot_serve)?;
    let address = listener.local_addr().map_err(cannot_serve)?;
    let page = Page::<()> { follows: Some(Feed::Game), ..Page::new(title) }.html();
    let site = Arc::new(Site { page, history: Mutex::new(history), port: address.port() });
    console.print(&format!("following at http://{address}/ until Ctrl-C"))?;
    runtime.spawn(site.clone().keep_up());
    runtime.block_on(async {
        loop {
            let Ok((stream, _)) = listener.accept().await else {
                sleep(PAUSE).await;
                continue;
            };
            let site = site.clone();
            let service = service_fn(move |request| site.clone().answer(request));
            tokio::spawn(
                http1::Builder::new()
                    .timer(TokioTimer::new())
                    .serve_connection(TokioIo::new(stream), service),
            );
        }
    })
}

impl Site {
    async fn keep_up(self: Arc<Site>) {
        loop {
            self.history().catch_up();
            sleep(PAUSE).await;
        }
    }

    fn history(&self) -> MutexGuard<'_, History> {
        self.history.lock().unwrap_or_else(PoisonError::into_inner)
    }

    async fn answer<B>(self: Arc<Site>, request: Request<B>) -> Result<Response<String>, Infallible> {
        let refusal = |status, text: &str| response(status, "text/plain", format!("{text}\n"));
        let numbers = request.uri().query().and_then(numbers);
        Ok(match (request.uri().path(), numbers) {
            _ if !self.is_own(&request) => {
                refusal(StatusCode::FORBIDDEN, "This page is only for its own address.")
            }
            _ if request.method() != Method::GET => {
                refusal(StatusCode::METHOD_NOT_ALLOWED, "Only GET is served.")
            }
            ("/", _) => response(StatusCode::OK, "text/html", self.page.clone()),
            ("/ticks", Some((run, after, revision))) => {
                let start = Instant::now();
                while self.history().revision == revision && start.elapsed() < PATIENCE {
                    sleep(PAUSE / 5).await;
                }
                response(StatusCode::OK, "application/json", self.history().news(run, after))
            }
            _ => refusal(StatusCode::NOT_FOUND, "Only the debugger page is served."),
        })
    }

    /// Another site can point its name at this address, or send requests here, but cannot hide that it has.
    fn is_own<B>(&self, request: &Request<B>) -> bool {
        let all = |name| Vec::from_iter(request.headers().get_all(name).iter().map(HeaderValue::as_bytes));
        let [host] = all(header::HOST)[..] else { return false };
        let port = if self.port == 80 { String::new() } else { format!(":{}", self.port) };
        ["127.0.0.1", "localhost"]
            .iter()
            .any(|name| host.eq_ignore_ascii_case(format!("{name}{port}").as_bytes()))
            && request.uri().authority().is_none()
            && all(header::ORIGIN).iter().all(|origin| origin.strip_prefix(b"http://") == Some(host))
    }
}

/// The run and the last tick that a page has, and the revision that it has seen.
fn numbers(query: &str) -> Option<(u32, u64, u32)> {
    let [run, after, revision] = Vec::from_iter(query.split(','))[..] else { return None };
    Some((run.parse().ok()?, after.parse().ok()?, revision.parse().ok()?))
}

fn response(status: StatusCode, kind: &str, body: String) -> Response<String> {
    Response::builder()
        .status(status)
        .header(header::CONTENT_TYPE, format!("{kind}; charset=utf-8"))
        .header(header::CACHE_CONTROL, "no-store")
        .header(header::X_CONTENT_TYPE_OPTIONS, "nosniff")
        .header(header::CONTENT_SECURITY_POLICY, "frame-ancestors 'none'")
        .header("cross-origin-resource-policy", "same-origin")
        .body(body)
        .expect("the headers are valid")
}
