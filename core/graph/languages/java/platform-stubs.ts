import { stubsFor } from '../stub-text';

/** Declares methods that return one type, whatever their arguments. */
const returning = (type: string, names: string) => stubsFor(names, `${type} #(Object... any);`);

/** The types of files, streams, time, reflection and failures, by which libraries most often overload a method. */
export const platformStubs = `
interface AutoCloseable {} interface Closeable extends AutoCloseable {} interface Flushable {} interface Readable {}
interface DataInput {} interface DataOutput {} interface Watchable {}
class InputStream implements Closeable { ${returning('int', 'read available')} ${returning('byte[]', 'readAllBytes readNBytes')} }
${stubsFor('ByteArrayInputStream FileInputStream FilterInputStream PipedInputStream SequenceInputStream', 'class # extends InputStream {}')}
${stubsFor('BufferedInputStream PushbackInputStream', 'class # extends FilterInputStream {}')} class DataInputStream extends FilterInputStream implements DataInput {}
class OutputStream implements Closeable, Flushable {} class ByteArrayOutputStream extends OutputStream { byte[] toByteArray(); }
${stubsFor('FileOutputStream FilterOutputStream PipedOutputStream', 'class # extends OutputStream {}')} class BufferedOutputStream extends FilterOutputStream {}
class PrintStream extends FilterOutputStream implements Appendable {} class DataOutputStream extends FilterOutputStream implements DataOutput {}
class Reader implements Readable, Closeable { ${returning('int', 'read')} } class BufferedReader extends Reader { String readLine(); }
${stubsFor('StringReader CharArrayReader InputStreamReader FilterReader', 'class # extends Reader {}')} class FileReader extends InputStreamReader {}
class Writer implements Appendable, Closeable, Flushable {} class FileWriter extends OutputStreamWriter {}
${stubsFor('StringWriter CharArrayWriter OutputStreamWriter BufferedWriter PrintWriter FilterWriter', 'class # extends Writer {}')}
class File implements Serializable, Comparable<File> {
  Path toPath(); URI toURI(); ${returning('String', 'getName getPath getParent getAbsolutePath getCanonicalPath')}
  ${returning('File', 'getParentFile getAbsoluteFile getCanonicalFile createTempFile')} ${returning('long', 'length lastModified')} ${returning('File[]', 'listFiles')}
}
interface Path extends Comparable<Path>, Iterable<Path>, Watchable {
  File toFile(); URI toUri(); ${returning('Path', 'of resolve resolveSibling relativize normalize getParent getFileName toAbsolutePath toRealPath')}
}
class Paths { ${returning('Path', 'get')} }
class Files {
  ${returning('InputStream', 'newInputStream')} ${returning('OutputStream', 'newOutputStream')} ${returning('byte[]', 'readAllBytes')}
  ${returning('BufferedReader', 'newBufferedReader')} ${returning('BufferedWriter', 'newBufferedWriter')} ${returning('String', 'readString')}
  ${returning('Path', 'createFile createTempFile createDirectory createDirectories createTempDirectory')} ${returning('long', 'size')}
}
final class URI implements Comparable<URI>, Serializable { URL toURL(); ${returning('URI', 'create resolve')} }
final class URL implements Serializable { URI toURI(); InputStream openStream(); }
class Charset implements Comparable<Charset> { ${returning('Charset', 'forName defaultCharset')} ${returning('String', 'name displayName')} }
class StandardCharsets { static Charset UTF_8, UTF_16, UTF_16BE, UTF_16LE, US_ASCII, ISO_8859_1; }
class Buffer {} class ByteBuffer extends Buffer implements Comparable<ByteBuffer> { ${returning('ByteBuffer', 'wrap allocate allocateDirect')} byte[] array(); }
class CharBuffer extends Buffer implements Comparable<CharBuffer>, Appendable, CharSequence, Readable { ${returning('CharBuffer', 'wrap allocate')} }
final class Pattern implements Serializable { ${returning('Pattern', 'compile')} } final class UUID implements Serializable, Comparable<UUID> { ${returning('UUID', 'randomUUID fromString')} }
final class Locale implements Cloneable, Serializable { static Locale ROOT, US, ENGLISH; ${returning('Locale', 'getDefault forLanguageTag')} }
interface TemporalAmount {} interface TemporalAccessor {} interface TemporalAdjuster {} interface Temporal extends TemporalAccessor {}
final class Duration implements TemporalAmount, Comparable<Duration>, Serializable {
  static Duration ZERO; ${returning('Duration', 'ofNanos ofMillis ofSeconds ofMinutes ofHours ofDays between')} ${returning('long', 'toMillis toNanos')}
}
final class Instant implements Temporal, TemporalAdjuster, Comparable<Instant>, Serializable { ${returning('Instant', 'now parse ofEpochMilli ofEpochSecond')} long toEpochMilli(); }
class Date implements Serializable, Cloneable, Comparable<Date> { long getTime(); Instant toInstant(); }
class System {
  static InputStream in; static PrintStream out, err; ${returning('long', 'currentTimeMillis nanoTime')} ${returning('String', 'getProperty lineSeparator')}
}
interface AnnotatedElement {} ${stubsFor('ParameterizedType GenericArrayType', 'interface # extends Type {}')}
class Throwable implements Serializable { String getMessage(); Throwable getCause(); }
${stubsFor('Exception Error', 'class # extends Throwable {}')} ${stubsFor('RuntimeException IOException InterruptedException', 'class # extends Exception {}')}
${stubsFor('IllegalArgumentException IllegalStateException NullPointerException UnsupportedOperationException UncheckedIOException', 'class # extends RuntimeException {}')}
`;
