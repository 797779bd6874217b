using Btlang.Native;
using static Btlang.Native.Errors;
using static Btlang.Native.Library;

namespace Btlang;

/// <summary>One entry tree, linked to a host. It never changes, and serves any number of agents on any threads.</summary>
public sealed class Behavior<TContext> : IDisposable where TContext : class
{
    internal Behavior(Handle handle, Leaf[] leaves) => (Handle, Leaves) = (handle, leaves);

    internal Handle Handle { get; }

    /// <summary>The library holds them only weakly.</summary>
    internal Leaf[] Leaves { get; }

    /// <summary>A new agent, whose leaves get <paramref name="context"/>. Its random choices depend on <paramref name="seed"/> alone.</summary>
    public Agent<TContext> Spawn(TContext context, long seed) => new(Check(btl_spawn(Handle, (ulong)seed)), this, context);

    /// <summary>Makes a new agent from a save. The program may have been edited since.</summary>
    public unsafe (Agent<TContext> Agent, Report Report) Restore(TContext context, ReadOnlySpan<byte> save)
    {
        fixed (byte* first = save) return (new(Check(btl_restore(Handle, first, (nuint)save.Length, out var report)), this, context), new(report));
    }

    /// <summary>Frees it once its agents and crowds are gone, which go on meanwhile.</summary>
    public void Dispose() => Handle.Dispose();
}
