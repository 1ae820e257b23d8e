package dev.pleat.connector.http;

import dev.pleat.async.Capacity;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.file.AsyncFile;
import io.vertx.core.file.FileSystem;
import io.vertx.core.file.OpenOptions;
import io.vertx.core.http.HttpClientResponse;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Collects a response's body. A large one goes to a temporary file as it arrives, and comes into
 * memory only once there is room to work on it. So neither a slow server nor a long queue holds
 * memory.
 */
final class ResponseBody {
  private final HttpClientResponse response;
  private final Consumer<Throwable> onFailure;
  private final FileSystem files = Vertx.currentContext().owner().fileSystem();
  private final Buffer head = Buffer.buffer();

  /** Present once the body is large. It completes when all that has arrived is written. */
  private volatile @Nullable Future<AsyncFile> written;

  private volatile @Nullable Future<AsyncFile> opened;
  private int length;

  ResponseBody(HttpClientResponse response, Consumer<Throwable> onFailure) {
    this.response = response;
    this.onFailure = onFailure;
  }

  int length() {
    return length;
  }

  void add(Buffer part) {
    int position = length;
    length += part.length();
    if (length <= Capacity.SMALL_TEXT) {
      head.appendBuffer(part);
      return;
    }
    response.pause();
    written =
        (written == null ? open() : written)
            .compose(file -> file.write(part, position).map(file))
            .onSuccess(file -> response.resume())
            .onFailure(onFailure::accept);
  }

  /** Call once the response has ended. */
  Uni<Buffer> whole(Capacity.Claim claim) {
    Future<AsyncFile> stored = written;
    if (stored == null) {
      return Uni.createFrom().item(head);
    }
    return claim
        .take(length)
        .chain(
            () ->
                Uni.createFrom()
                    .completionStage(
                        stored
                            .compose(file -> file.read(Buffer.buffer(length), 0, 0, length))
                            .toCompletionStage()));
  }

  void close() {
    if (opened != null) {
      opened.onSuccess(AsyncFile::close);
    }
  }

  private Future<AsyncFile> open() {
    opened =
        files
            .createTempFile("pleat-", ".body", "rw-------")
            .compose(path -> files.open(path, new OpenOptions().setDeleteOnClose(true)));
    return opened.compose(file -> file.write(head, 0).map(file));
  }
}
