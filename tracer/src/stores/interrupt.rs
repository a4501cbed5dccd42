//! Ends the reading early, with time to release what a store holds for us.

use std::{
    sync::atomic::{AtomicBool, Ordering::SeqCst},
    time::Duration,
};

/// A request in flight may be opening a scroll, which only its reply lets us release.
const GRACE: Duration = Duration::from_secs(3);

/// Does `work`, unless `stop` is set already or long before the work ends.
pub(super) async fn unless_stopped<T>(
    stop: &AtomicBool,
    work: impl Future<Output = T>,
) -> Option<T> {
    if stop.load(SeqCst) {
        return None;
    }
    let stopped = async {
        while !stop.load(SeqCst) {
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
        tokio::time::sleep(GRACE).await;
    };
    tokio::select! {
        done = work => Some(done),
        () = stopped => None,
    }
}
