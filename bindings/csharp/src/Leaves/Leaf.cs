using Btlang.Native;

namespace Btlang;

internal enum Role { Action, BatchAction, Input, BatchInput, List, Event }

/// <summary>A leaf or an event that has just been registered, to which more can be added.</summary>
public class Leaf
{
    private readonly string heading;
    private readonly Role role;
    private string doc = "";

    internal Leaf(string heading, Role role, Parameter[] parameters, Invoke? invoke)
    {
        (this.heading, this.role, Parameters, Invoke) = (Utf8.Whole(heading), role, parameters, invoke);
        var (place, runs) = (0, parameters.Where(it => it.Passing == null).ToArray());
        Places = Array.ConvertAll(parameters, it => it.Passing == null ? 0 : place++);
        State = runs.FirstOrDefault();
        if (runs.Length > (role is Role.Action or Role.BatchAction ? 1 : 0)) throw Refusal("only an action takes a `Run`, and only one");
    }

    internal Parameter[] Parameters { get; }

    /// <summary>For each of those, its place among the parameters in <c>.bt</c>.</summary>
    internal int[] Places { get; }

    internal Invoke? Invoke { get; }

    internal Parameter? Result { get; set; }

    internal Parameter? State { get; set; }

    internal (Invoke Invoke, int[] Places)? Hook { get; set; }

    /// <summary>Sets its <c>///</c> comment in the declarations.</summary>
    public Leaf Doc(string text)
    {
        doc = Utf8.Whole(text);
        return this;
    }

    internal ArgumentException Refusal(string why) => new($"`{heading}`: {why}.");

    internal unsafe void AddTo(Handle host)
    {
        using var texts = new Utf8();
        var raw = Entrances.For(role, hasHook: Hook != null);
        (raw.Heading, raw.Doc, raw.Result, raw.State) = (texts.Add(heading), texts.Add(doc), Result?.Id ?? TypeId.None, State?.Id ?? TypeId.None);
        foreach (var (parameter, place) in Parameters.Zip(Places, ValueTuple.Create))
        {
            if (parameter.Passing is not { } passing) continue;
            raw.Parameters[2 * place] = parameter.Id;
            raw.Parameters[2 * place + 1] = (uint)passing;
        }
        (raw.Data, raw.FreeData) = (Callbacks.Weak(this), Callbacks.Free);
        Errors.Check(Library.btl_host_add(host, &raw));
    }
}
