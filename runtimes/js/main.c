// QuickJS as a runtime. boot.js does most of the work, with the few functions that it is given here.

#include <fcntl.h>
#include <quickjs.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../runtime.h"

static const char BOOT[] = {
#embed "boot.js"
    , 0};
// A little under the stack that the linker is told to leave.
static const size_t STACK_BYTES = 15 << 20;

static JSRuntime *runtime;
static JSContext *context;
// What boot.js gives back.
static JSValue boot;

static JSValue call(const char *name, int count, JSValue *arguments) {
    JSValue function = JS_GetPropertyStr(context, boot, name);
    JSValue result = JS_Call(context, function, JS_UNDEFINED, count, arguments);
    JS_FreeValue(context, function);
    return result;
}

static JSValue checked(JSValue result) {
    if (!JS_IsException(result)) return result;
    JSValue error = JS_GetException(context);
    call("uncaught", 1, &error);
    fail("an uncaught exception");
}

static int number_in(JSValue value) {
    int32_t number = 0;
    JS_ToInt32(context, &number, value);
    return number;
}

#define NATIVE(name) static JSValue native_##name(JSContext *, JSValueConst, int, JSValueConst *arguments)

// A path or a descriptor. A file is read whole, and a stream as far as it has come.
NATIVE(read) {
    static uint8_t chunk[4096];
    if (JS_IsNumber(arguments[0])) {
        ssize_t length = read(number_in(arguments[0]), chunk, sizeof chunk);
        return JS_NewUint8ArrayCopy(context, chunk, length < 0 ? 0 : length);
    }
    const char *path = JS_ToCString(context, arguments[0]);
    struct stat file;
    int fd = path && stat(path, &file) == 0 && S_ISREG(file.st_mode) ? open(path, O_RDONLY) : -1;
    JS_FreeCString(context, path);
    if (fd < 0) return JS_NULL;
    uint8_t *bytes = malloc(file.st_size + 1);
    JSValue contents = JS_NewUint8ArrayCopy(context, bytes, read(fd, bytes, file.st_size));
    free(bytes);
    close(fd);
    return contents;
}

NATIVE(write) {
    size_t length;
    const char *text = JS_ToCStringLen(context, &length, arguments[1]);
    if (!text) return JS_EXCEPTION;
    write(number_in(arguments[0]), text, length);
    JS_FreeCString(context, text);
    return JS_UNDEFINED;
}

NATIVE(decode) {
    size_t length;
    uint8_t *bytes = JS_GetUint8Array(context, &length, arguments[0]);
    return bytes ? JS_NewStringLen(context, (char *)bytes, length) : JS_EXCEPTION;
}

// Source, its file's name, whether it is a module, and whether it is only to be checked.
NATIVE(evaluate) {
    size_t length;
    const char *source = JS_ToCStringLen(context, &length, arguments[0]), *name = JS_ToCString(context, arguments[1]);
    bool is_check = JS_ToBool(context, arguments[3]);
    int flags = (JS_ToBool(context, arguments[2]) ? JS_EVAL_TYPE_MODULE : 0) | (is_check ? JS_EVAL_FLAG_COMPILE_ONLY : 0);
    JSValue result = JS_Eval(context, source, length, name, flags);
    JS_FreeCString(context, source);
    JS_FreeCString(context, name);
    return is_check && !JS_IsException(result) ? JS_UNDEFINED : result;
}

NATIVE(sleep) { return JS_NewInt32(context, usleep(1000u * number_in(arguments[0]))); }

NATIVE(exit) { _Exit(number_in(arguments[0])); }

NATIVE(fail) { fail(JS_ToCString(context, arguments[0])); }

static JSModuleDef *load_module(JSContext *, const char *name, void *) {
    JSValue path = JS_NewString(context, name), text = call("moduleSource", 1, &path);
    if (JS_IsException(text)) return nullptr;
    size_t length;
    const char *source = JS_ToCStringLen(context, &length, text);
    JSValue module = JS_Eval(context, source, length, name, JS_EVAL_TYPE_MODULE | JS_EVAL_FLAG_COMPILE_ONLY);
    return JS_IsException(module) ? nullptr : JS_VALUE_GET_PTR(module);
}

static void track_rejection(JSContext *, JSValueConst promise, JSValueConst reason, bool is_handled, void *) {
    JS_FreeValue(context, call("rejected", 3, (JSValue[]){promise, reason, JS_NewBool(context, is_handled)}));
}

// SplitMix64, in place of the generator whose seed the snapshot holds.
static uint64_t dice;

static JSValue native_random(JSContext *, JSValueConst, int, JSValueConst *) {
    uint64_t bits = dice += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return JS_NewFloat64(context, ((bits ^ bits >> 31) >> 11) * 0x1p-53);
}

EXPORT(warm_up) {
    runtime = JS_NewRuntime();
    JS_SetMaxStackSize(runtime, STACK_BYTES);
    JS_SetModuleLoaderFunc(runtime, nullptr, load_module, nullptr);
    JS_SetHostPromiseRejectionTracker(runtime, track_rejection, nullptr);
    context = JS_NewContext(runtime);
    JSValue native = JS_NewObject(context);
#define GIVE(name, count) JS_SetPropertyStr(context, native, #name, JS_NewCFunction(context, native_##name, #name, count))
    GIVE(read, 1), GIVE(write, 2), GIVE(decode, 1), GIVE(evaluate, 4), GIVE(sleep, 1), GIVE(exit, 1), GIVE(fail, 1), GIVE(random, 0);
    JSValue start = JS_Eval(context, BOOT, sizeof BOOT - 1, "<runtime>", 0);
    boot = JS_IsException(start) ? start : JS_Call(context, start, JS_UNDEFINED, 1, &native);
    if (JS_IsException(boot)) fail(JS_ToCString(context, JS_GetException(context)));
    JS_RunGC(runtime);
}

EXPORT(compile) { checked(call("check", 0, nullptr)); }

EXPORT(load) {
    getentropy(&dice, sizeof dice);
    JS_AddPerformance(context);
    size_t length;
    char *text = argument_text(&length);
    JSValue arguments = JS_NewStringLen(context, text, length);
    checked(call("load", 1, &arguments));
}

EXPORT(_start) {
    checked(call("play", 0, nullptr));
    do {
        JSContext *failed;
        for (int status; (status = JS_ExecutePendingJob(runtime, &failed));)
            if (status < 0) checked(JS_EXCEPTION);
    } while (JS_ToBool(context, checked(call("tick", 0, nullptr))));
    _Exit(0);
}

EXPORT(explain) { call("explain", 0, nullptr); }

// A new error gets the calls that were under way. If the trap left the heap in pieces, this traps too.
EXPORT(locate) {
    JS_SetMaxStackSize(runtime, 0);
    JS_SetGCThreshold(runtime, -1);
    JSValue error = JS_NewError(context);
    call("locate", 1, &error);
}
