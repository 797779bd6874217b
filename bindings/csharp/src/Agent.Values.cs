// An agent's variables and events.

using Btlang.Native;
using Btlang.Values;
using static Btlang.Native.Errors;
using static Btlang.Native.Library;

namespace Btlang;

public sealed unsafe partial class Agent<TContext>
{
    /// <summary>Reads a top-level <c>var</c>. A struct or an object that is <c>none</c> is null.</summary>
    public T Get<T>(string name)
    {
        Value value;
        if (Codec<T>.Shape.Kind < Kind.Struct)
        {
            Check(btl_get_variable(Handle, Utf8.Whole(name), Codec<T>.Id, &value));
            return Codec<T>.Read(value);
        }
        // Not a safe handle, which would be garbage.
        var copy = btl_copy_variable(Handle, Utf8.Whole(name), Codec<T>.Id);
        if (copy == null) throw Take();
        try
        {
            return Codec<T>.Shape.Kind == Kind.Struct && copy->Bits == 0 && !Codec<T>.IsNullable
                ? throw new InvalidOperationException($"`{name}` is `none`, so ask for a `{typeof(T).Name}?`.")
                : Codec<T>.Read(*copy);
        }
        finally
        {
            _ = btl_free((IntPtr)copy);
        }
    }

    /// <summary>Writes a top-level <c>var</c>. A <c>float</c> is stored as the number that it prints as.</summary>
    public void Set<T>(string name, T value)
    {
        using var lent = Codec<T>.Lend(value);
        Check(btl_set_variable(Handle, Utf8.Whole(name), lent.Value));
    }

    /// <summary>Puts an event into its queue, with every one of its values.</summary>
    public Sent Send(string name) => SendAll(name, []);

    /// <inheritdoc cref="Send(string)"/>
    public Sent Send<A>(string name, A a)
    {
        using Lent aLent = Codec<A>.Lend(a);
        return SendAll(name, stackalloc[] { aLent.Value });
    }

    /// <inheritdoc cref="Send(string)"/>
    public Sent Send<A, B>(string name, A a, B b)
    {
        using Lent aLent = Codec<A>.Lend(a), bLent = Codec<B>.Lend(b);
        return SendAll(name, stackalloc[] { aLent.Value, bLent.Value });
    }

    /// <inheritdoc cref="Send(string)"/>
    public Sent Send<A, B, C>(string name, A a, B b, C c)
    {
        using Lent aLent = Codec<A>.Lend(a), bLent = Codec<B>.Lend(b), cLent = Codec<C>.Lend(c);
        return SendAll(name, stackalloc[] { aLent.Value, bLent.Value, cLent.Value });
    }

    /// <inheritdoc cref="Send(string)"/>
    public Sent Send<A, B, C, D>(string name, A a, B b, C c, D d)
    {
        using Lent aLent = Codec<A>.Lend(a), bLent = Codec<B>.Lend(b), cLent = Codec<C>.Lend(c), dLent = Codec<D>.Lend(d);
        return SendAll(name, stackalloc[] { aLent.Value, bLent.Value, cLent.Value, dLent.Value });
    }

    /// <inheritdoc cref="Send(string)"/>
    public Sent Send<A, B, C, D, E>(string name, A a, B b, C c, D d, E e)
    {
        using Lent aLent = Codec<A>.Lend(a), bLent = Codec<B>.Lend(b), cLent = Codec<C>.Lend(c), dLent = Codec<D>.Lend(d), eLent = Codec<E>.Lend(e);
        return SendAll(name, stackalloc[] { aLent.Value, bLent.Value, cLent.Value, dLent.Value, eLent.Value });
    }

    /// <inheritdoc cref="Send(string)"/>
    public Sent Send<A, B, C, D, E, F>(string name, A a, B b, C c, D d, E e, F f)
    {
        using Lent aLent = Codec<A>.Lend(a), bLent = Codec<B>.Lend(b), cLent = Codec<C>.Lend(c), dLent = Codec<D>.Lend(d), eLent = Codec<E>.Lend(e), fLent = Codec<F>.Lend(f);
        return SendAll(name, stackalloc[] { aLent.Value, bLent.Value, cLent.Value, dLent.Value, eLent.Value, fLent.Value });
    }

    private Sent SendAll(string name, ReadOnlySpan<Value> values)
    {
        fixed (Value* first = values) return (Sent)Check(btl_send(Handle, Utf8.Whole(name), first, (nuint)values.Length));
    }
}
