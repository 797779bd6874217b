using Btlang.Values;

namespace Btlang;

/// <summary>More about your own types. Any enum, plain struct or class can be a tree's value without this.</summary>
public static class Types
{
    /// <summary>Gives it another name in <c>.bt</c>. Do so before any host has it.</summary>
    public static void Name<T>(string name) => Codec<T>.Shape.Rename(name);

    /// <summary>Says what traces call a struct or an object.</summary>
    public static void Show<T>(Func<T, string> show) =>
        Codec<T>.Shape.Show = value => show(Codec<T>.Read(new(Codec<T>.Id, (long)value)));

    /// <summary>Lets saves hold these objects. Otherwise, whatever held one is reported as dropped.</summary>
    /// <param name="save">Gives its bytes, or null to leave it out.</param>
    /// <param name="restore">Gives the object, or null. The bytes may be old, damaged or forged.</param>
    public static void Save<T>(Func<T, byte[]?> save, Func<byte[], T?> restore) where T : class =>
        (Codec<T>.Shape.Save, Codec<T>.Shape.Restore) = (it => save((T)it), restore);
}
