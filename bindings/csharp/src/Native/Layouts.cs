// The structs of btlang.h, in its order, which has their meanings.

#pragma warning disable CS0649 // The library writes them.

namespace Btlang.Native;

internal static class TypeId
{
    public const uint None = 0, Bool = 1, I64 = 2, F64 = 3, Duration = 4, String = 5, F32 = 6;
    public const uint I8 = 7, I16 = 8, I32 = 9, U8 = 10, U16 = 11, U32 = 12, U64 = 13;
}

internal enum Passing : uint { Required, Optional, Out }

internal unsafe struct Value(uint type, long bits, uint size = 0)
{
    public uint Type = type, Size = size;

    /// <summary>The union. A pointer is in its first bytes.</summary>
    public long Bits = bits;

    public readonly IntPtr Pointer => (nint)Bits;
}

internal struct RawLocation
{
    public IntPtr File;
    public nuint Line, Column, EndLine, EndColumn;
}

internal struct RawDiagnostic
{
    public IntPtr Code;
    public byte IsError;
    public IntPtr Message, Help;
    public RawLocation Location;
    public IntPtr Text;
}

/// <summary>Any pointer that is followed by a count.</summary>
internal unsafe struct Items
{
    public void* First;
    public nuint Count;

    public readonly ReadOnlySpan<T> AsSpan<T>() where T : unmanaged => new(First, checked((int)Count));

    public readonly R[] ToArray<T, R>(Converter<T, R> convert) where T : unmanaged =>
        Array.ConvertAll(AsSpan<T>().ToArray(), convert);

    public readonly string[] ToStrings() => ToArray<IntPtr, string>(Utf8.Read);
}

internal struct RawDiagnostics
{
    public Items Items, Files;
}

internal struct RawError
{
    public ErrorKind Code;
    public IntPtr Message;
    public RawDiagnostics Diagnostics;
    public IntPtr Payload, FreePayload;
}

internal unsafe struct Call
{
    public IntPtr Data, Context, World;
    public Value* Arguments;
    public IntPtr State, Links;
    public ushort Place;
    public byte HasBroken, IsUsed, IsStarting;
}

internal unsafe struct RawLeaf
{
    public const int MostParameters = 32;

    public IntPtr Heading, Doc;

    /// <summary>Of each, its type and its passing.</summary>
    public fixed uint Parameters[2 * MostParameters];
    public uint Result, State;
    public IntPtr Action, BatchAction, Halt, Input, BatchInput, List;
    public byte IsEvent;
    public IntPtr ActionLoop, InputLoop, Data, FreeData;
}

internal struct RawDroppedAction
{
    public IntPtr Name;
    public Items State;
}

internal struct RawCleanupAction
{
    public IntPtr Name, Text;
}

internal struct RawReport
{
    public nuint Restarted, HurriedCleanups;
    public Items Variables, Locals, Cooldowns, Memories, Events, DroppedActions, CleanupActions, SkippedAssignments;
    public nuint LostCleanups;
}

internal struct RawNode
{
    public IntPtr Kind, Name, Label, Text;
    public RawLocation Location;
    public byte IsStopping, IsHeldBack;
}

internal unsafe struct RawStructType
{
    public IntPtr Name;
    public nuint Size;
    public uint Number;
    public IntPtr* Fields;
    public nuint FieldCount;
    public IntPtr Show, Data;
}

internal struct RawObjectType
{
    public IntPtr Name, Retain, Release, Identify, Save, Restore, Show, Copy, Data;
}
