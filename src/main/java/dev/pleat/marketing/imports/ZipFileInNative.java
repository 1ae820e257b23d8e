package dev.pleat.marketing.imports;

import com.oracle.svm.core.annotate.Alias;
import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import java.util.zip.ZipEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;

/**
 * Leaves XZ and Zstandard, whose libraries are absent, out of the binary. Workbooks use neither.
 */
@TargetClass(ZipFile.class)
final class ZipFileInNative {
  @Alias
  native InputStream getRawInputStream(ZipArchiveEntry entry) throws IOException;

  @Substitute
  InputStream getInputStream(ZipArchiveEntry entry) throws IOException {
    return switch (entry.getMethod()) {
      case ZipEntry.STORED -> getRawInputStream(entry);
      case ZipEntry.DEFLATED ->
          new InflaterInputStream(getRawInputStream(entry), new Inflater(true));
      default -> throw new IOException("Unsupported compression in " + entry.getName());
    };
  }
}
