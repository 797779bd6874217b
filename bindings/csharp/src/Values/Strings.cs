using System.Text;

namespace Btlang.Values;

/// <summary>The strings that trees have lately given this thread, so that one that comes again makes no garbage.</summary>
internal sealed class Strings
{
    /// <summary>Past this it begins afresh. Each string counts for a few bytes more than it has.</summary>
    private const int MostBytes = 1 << 20, BytesOfAnEntry = 64;

    [ThreadStatic] private static Strings? own;

    private readonly Dictionary<long, (byte[] Bytes, string Text)> known = [];
    private long bytesKept;

    public static string Of(ReadOnlySpan<byte> bytes) => (own ??= new()).Find(bytes);

    private string Find(ReadOnlySpan<byte> bytes)
    {
        long hash = bytes.Length;
        foreach (var it in bytes) hash = unchecked((hash ^ it) * 0x100000001b3);
        if (known.TryGetValue(hash, out var entry) && bytes.SequenceEqual(entry.Bytes)) return entry.Text;

        bytesKept += bytes.Length + BytesOfAnEntry;
        if (bytesKept > MostBytes)
        {
            known.Clear();
            bytesKept = bytes.Length;
        }
        return (known[hash] = (bytes.ToArray(), Encoding.UTF8.GetString(bytes))).Text;
    }
}
