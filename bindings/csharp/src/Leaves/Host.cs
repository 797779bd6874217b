using System.Text;
using Btlang.Native;
using Btlang.Values;
using static Btlang.Native.Errors;
using static Btlang.Native.Library;

namespace Btlang;

/// <summary>
/// The leaves and events that your program offers to trees. A leaf's function takes the agent's context, and then its <c>.bt</c> parameters.
/// Its heading may list their names and defaults, as in <c>walk_to(place, speed = 1)</c>.
/// </summary>
public sealed partial class Host<TContext> where TContext : class
{
    private readonly List<Leaf> leaves = [];

    /// <summary>Its leaves, events and types, as <c>.bt</c>. Serve that with <see cref="Loader.Module"/>, and write it to a file for <c>btc check</c>.</summary>
    public string Declarations()
    {
        using var host = Build();
        using var text = Check(btl_host_declarations(host));
        return Encoding.UTF8.GetString(text.View<Items>().AsSpan<byte>());
    }

    /// <summary>Compiles an entry tree. The exception has a diagnostic for each leaf that the host lacks or types differently.</summary>
    public Behavior<TContext> Link(BtProgram program, string entry = "main")
    {
        using var host = Build();
        return new(Check(btl_link(host, program.Handle, Utf8.Whole(entry))), [.. leaves]);
    }

    private static Parameter P<T>() => Parameter.Of<T>();

    private static bool IsAnswer<R>() => typeof(R) == typeof(Status) || typeof(R) == typeof(bool);

    /// <summary>Only now, since a hook or a comment comes after its leaf.</summary>
    private Handle Build()
    {
        var host = Check(btl_host_new());
        leaves.ForEach(leaf => leaf.AddTo(host));
        return host;
    }

    private T Add<T>(T leaf) where T : Leaf
    {
        leaves.Add(leaf);
        return leaf;
    }

    private Leaf AddInput<R>(string heading, Role role, Parameter[] parameters, Invoke invoke) =>
        Add(new Leaf(heading, role, parameters, invoke) { Result = new(typeof(R), () => Codec<R>.Id, null) });

    private ActionLeaf<TContext> AddAction<R>(string heading, Parameter[] parameters, Invoke<R> invoke)
    {
        if (Iterator.IsOne<R>()) return Add(new ActionLeaf<TContext>(heading, Role.Action, parameters, Iterator.Running(invoke)).AsIterator());
        return AddAnswering<R>(heading, Role.Action, parameters, (ref Arguments it) => Arguments.Answer(invoke(ref it)));
    }

    private ActionLeaf<TContext> AddAnswering<R>(string heading, Role role, Parameter[] parameters, Invoke invoke)
    {
        var leaf = new ActionLeaf<TContext>(heading, role, parameters, invoke);
        return IsAnswer<R>() ? Add(leaf) : throw leaf.Refusal($"it answers a `{typeof(R).Name}`, not a `Status` or a `bool`. To answer nothing, put its body in braces");
    }
}
